// The built-in types whose members carry a project's own types through them. Any other member is simply external.
// The keys "[]", "..." and "await" give what indexing, iterating and awaiting yield.

declare class Iterable<T> {
  "...": T;
}
interface AsyncIterable<T> extends Iterable<T> {}
interface IteratorResult<T> {
  value: T;
}
interface Iterator<T> extends Iterable<T> {
  next(): IteratorResult<T>;
  toArray(): T[];
}
interface AsyncIterator<T> extends Iterable<T> {
  next(): Promise<IteratorResult<T>>;
}
interface IterableIterator<T> extends Iterator<T> {}
interface AsyncIterableIterator<T> extends AsyncIterator<T> {}
interface Generator<T> extends Iterator<T> {}
interface AsyncGenerator<T> extends AsyncIterator<T> {}

declare class ArrayLike<T> extends Iterable<T> {
  "[]": T;
}

type ReadonlyArray<T> = T[];

declare class Array<T> extends ArrayLike<T> {
  constructor(...items: T[]);
  static from<U>(items: Iterable<U>): U[];
  static from<U, V>(items: Iterable<U>, convert: (item: U) => V): V[];
  static of<U>(...items: U[]): U[];
  at(): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  join(): string;
  concat(): T[];
  slice(): T[];
  splice(): T[];
  fill(): T[];
  with(): T[];
  reverse(): T[];
  toReversed(): T[];
  toSpliced(): T[];
  flat(): Array<unknown>;
  sort(compare: (first: T, second: T) => number): T[];
  toSorted(compare: (first: T, second: T) => number): T[];
  forEach(visit: (item: T, index: number, all: T[]) => unknown): void;
  filter(test: (item: T, index: number, all: T[]) => unknown): T[];
  find(test: (item: T, index: number, all: T[]) => unknown): T;
  findLast(test: (item: T, index: number, all: T[]) => unknown): T;
  findIndex(test: (item: T, index: number, all: T[]) => unknown): number;
  findLastIndex(test: (item: T, index: number, all: T[]) => unknown): number;
  some(test: (item: T, index: number, all: T[]) => unknown): boolean;
  every(test: (item: T, index: number, all: T[]) => unknown): boolean;
  map<U>(convert: (item: T, index: number, all: T[]) => U): U[];
  flatMap<U>(convert: (item: T, index: number, all: T[]) => U | U[]): U[];
  reduce(fold: (total: T, item: T) => T): T;
  reduce<U>(fold: (total: U, item: T, index: number, all: T[]) => unknown, first: U): U;
  reduceRight<U>(fold: (total: U, item: T, index: number, all: T[]) => unknown, first: U): U;
  keys(): Iterator<number>;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}

type ReadonlySet<T> = Set<T>;

declare class Set<T> extends Iterable<T> {
  constructor(items: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => void): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
  entries(): Iterator<[T, T]>;
}

type ReadonlyMap<K, V> = Map<K, V>;

declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries: Map<K, V>);
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => void): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}

declare class WeakMap<K, V> {
  get(key: K): V;
  set(key: K, value: V): this;
}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

type PromiseLike<T> = Promise<T>;

declare class Promise<T> {
  "await": T;
  static resolve<U>(value: Awaited<U>): Promise<U>;
  static all<U>(values: Iterable<Awaited<U>>): Promise<U[]>;
  static race<U>(values: Iterable<Awaited<U>>): Promise<U>;
  static any<U>(values: Iterable<Awaited<U>>): Promise<U>;
  then<U>(next: (value: T) => Awaited<U>): Promise<U>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}

declare class Object {
  static assign<T, U>(target: T, ...sources: U[]): T & U;
  static freeze<T>(value: T): T;
  static seal<T>(value: T): T;
  static keys(): string[];
  static values<T>(dictionary: { [key: string]: T }): T[];
  static entries<T>(dictionary: { [key: string]: T }): [string, T][];
}

declare class String {
  length: number;
  charAt(): string;
  concat(): string;
  normalize(): string;
  padEnd(): string;
  padStart(): string;
  repeat(): string;
  replace(): string;
  replaceAll(): string;
  slice(): string;
  split(): string[];
  substr(): string;
  substring(): string;
  toLocaleLowerCase(): string;
  toLocaleUpperCase(): string;
  toLowerCase(): string;
  toString(): string;
  toUpperCase(): string;
  trim(): string;
  trimEnd(): string;
  trimStart(): string;
}

declare class Number {
  toFixed(): string;
  toString(): string;
}

declare class Error {
  name: string;
  message: string;
  stack: string;
}

declare class RegExp {
  exec(): string[];
}

declare function structuredClone<T>(value: T): T;
