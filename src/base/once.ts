/** Works a value out once for each object, and keeps it only as long as that object lives. */
export function once<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => values.get(key) ?? kept(values, key, work);
}

/** The same for each text. Past `most` of them it starts again, for a function that lives as long as the process. */
export function oncePerText<Value>(work: (key: string) => Value, most = Number.POSITIVE_INFINITY) {
  const values = new Map<string, Value>();
  return (key: string): Value => {
    if (values.size > most) values.clear();
    return values.get(key) ?? kept(values, key, work);
  };
}

interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

function kept<Key, Value>(values: Store<Key, Value>, key: Key, work: (key: Key) => Value): Value {
  if (values.has(key)) return values.get(key) as Value;
  const value = work(key);
  values.set(key, value);
  return value;
}
