/** Works a value out once for each object, and keeps it only as long as that object lives. */
export function once<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, work(key));
    return values.get(key) as Value;
  };
}

/** The same for each text. Past `most` of them it starts again, for a function that lives as long as the process. */
export function oncePerText<Value>(work: (key: string) => Value, most = Number.POSITIVE_INFINITY) {
  const values = new Map<string, Value>();
  return (key: string): Value => {
    if (values.size > most) values.clear();
    if (!values.has(key)) values.set(key, work(key));
    return values.get(key) as Value;
  };
}

/** A class that extends this adds its private fields to the object that it is given. */
class OnObject {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: that is its purpose
    return object;
  }
}

/**
 * As `once`, for a function that outlives its many short-lived objects. The value lies in a private field of the object,
 * since a WeakMap holds on to it until the next full collection of garbage, and the heap grows.
 */
export function onceInPlace<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  class Known extends OnObject {
    readonly #value: Value;

    constructor(key: Key, value: Value) {
      super(key);
      this.#value = value;
    }

    static get(key: Key): Value {
      return (#value in key ? key : new Known(key, work(key))).#value;
    }
  }
  return Known.get;
}
