import { expect, test } from 'vitest';
import { once, oncePerText } from '../../src/base/once.ts';

test('an answer is worked out once, even if it is undefined', () => {
  const asked = [];
  const key = {};
  const [ofObject, ofText] = [once, oncePerText].map((remember) => remember((each) => void asked.push(each)));
  expect([ofObject(key), ofText('a'), ofObject(key), ofText('a')]).toEqual(Array(4).fill(undefined));
  expect(asked).toEqual([key, 'a']);
});

test('past its limit, oncePerText forgets, so that a server does not grow with what it is asked', () => {
  const asked = [];
  const lengthOf = oncePerText((text) => asked.push(text) && text.length, 2);
  expect(['a', 'bb', 'a', 'ccc', 'a'].map(lengthOf)).toEqual([1, 2, 1, 3, 1]);
  expect(asked).toEqual(['a', 'bb', 'ccc', 'a']);
});
