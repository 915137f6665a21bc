// The standard library, as far as it carries a repository's types from one place to another.
// Members that begin with two underscores stand for the language's protocols.
// `T | any` is most often a `T`: enough for an edge, and never for a proof.

export interface Object { // closed
  constructor: any
  toString(...options: any[]): string
  toLocaleString(...options: any[]): string
  valueOf(): any
  hasOwnProperty(key: any): boolean
  isPrototypeOf(value: any): boolean
  propertyIsEnumerable(key: any): boolean
}

interface ObjectFunctions {
  assign<T, U, V>(target: T, source?: U, ...others: V[]): T & U & V
  entries<V>(value: Record<string, V> | V[]): [string, V][]
  values<V>(value: Record<string, V> | V[]): V[]
  keys(value: any): string[]
  freeze<T>(value: T): T
  seal<T>(value: T): T
  create(...options: any[]): any
  defineProperty<T>(value: T, ...options: any[]): T
  fromEntries(entries: any): any
  getPrototypeOf(value: any): any
}
export declare const Object: ObjectFunctions

export declare class String {}
export declare class Number {}
export declare class Boolean {}
export declare class RegExp {}
export interface __Element {}

// The results of type guards: `value is T` and `this is T`.
export interface __Guard<T> extends Boolean { __narrowed: T }
export interface __GuardSecond<T> extends Boolean { __narrowedSecond: T }
export interface __GuardThird<T> extends Boolean { __narrowedThird: T }
export interface __GuardReceiver<T> extends Boolean { __narrowedReceiver: T }

export type Readonly<T> = T
export type NonNullable<T> = T
export type NoInfer<T> = T
export type Parameters<F> = any
export type ConstructorParameters<F> = any
export type Record<K, V> = { [key: string]: V }

export declare class Error {
  name: string
  message: string
}

export declare class Promise<T> {
  __awaited: T
  constructor(executor: (resolve: (value?: T) => void, reject: (reason?: any) => void) => void)
  then<R>(next?: (value: T) => Promise<R> | R): Promise<R>
  then<R>(next: (value: T) => Promise<R> | R, failed: any): Promise<R | any>
  catch<R>(failed?: (reason: any) => Promise<R> | R): Promise<T | R>
  finally(done?: any): Promise<T>
  static resolve<V>(value?: Promise<V> | V): Promise<V>
  static all<V>(values: Iterable<Promise<V> | V>): Promise<V[]>
  static race<V>(values: Iterable<Promise<V> | V>): Promise<V>
}
export type PromiseLike<T> = Promise<T> | any

export interface Iterable<T> {
  __element: T
  next(...sent: any[]): { value: T | any; done?: boolean }
}
export type Iterator<T> = Iterable<T>
export type IterableIterator<T> = Iterable<T>
export type Generator<T> = Iterable<T>
export type AsyncIterable<T> = Iterable<T>
export type AsyncIterator<T> = Iterable<T>
export type AsyncIterableIterator<T> = Iterable<T>
export type AsyncGenerator<T> = Iterable<T>

type Visit<T, R> = (item: T, index: number, all: T[]) => R

export declare class Array<T> implements Iterable<T> {
  __element: T
  __indexed: T
  length: number
  at(index: number): T
  pop(): T
  shift(): T
  push(...items: T[]): number
  unshift(...items: T[]): number
  find<S = T>(test: Visit<T, __Guard<S>>, receiver?: any): S
  findLast<S = T>(test: Visit<T, __Guard<S>>, receiver?: any): S
  filter<S = T>(test: Visit<T, __Guard<S>>, receiver?: any): S[]
  findIndex(test: Visit<T, any>, receiver?: any): number
  findLastIndex(test: Visit<T, any>, receiver?: any): number
  some(test: Visit<T, any>, receiver?: any): boolean
  every(test: Visit<T, any>, receiver?: any): boolean
  forEach(visit: Visit<T, any>, receiver?: any): void
  map<R>(change: Visit<T, R>, receiver?: any): R[]
  flatMap<R>(change: Visit<T, R[] | R>, receiver?: any): R[]
  flat(depth?: number): any[]
  reduce<R>(step: (total: R, item: T, index: number) => any, first?: R): R | any
  reduceRight<R>(step: (total: R, item: T, index: number) => any, first?: R): R | any
  sort(compare?: (a: T, b: T) => any): T[]
  toSorted(compare?: (a: T, b: T) => any): T[]
  reverse(): T[]
  toReversed(): T[]
  slice(start?: number, end?: number): T[]
  splice(start: number, count?: number, ...items: T[]): T[]
  concat(...others: any[]): T[]
  values(): Iterable<T>
  entries(): Iterable<[number, T]>
  join(separator?: string): string
  includes(item: any, start?: number): boolean
  indexOf(item: any, start?: number): number
  static isArray(value: any): boolean
  static from<V>(items: Iterable<V>): V[]
  static from<V, R>(items: Iterable<V>, change: Visit<V, R>): R[]
}
export type ReadonlyArray<T> = Array<T>
export type ArrayLike<T> = Array<T> | any

export declare class Set<T> implements Iterable<T> {
  __element: T
  size: number
  constructor(items?: Iterable<T>)
  add(item: T): this
  has(item: any): boolean
  forEach(visit: (item: T, same: T) => any, receiver?: any): void
  keys(): Iterable<T>
  values(): Iterable<T>
}
export type ReadonlySet<T> = Set<T>

export declare class Map<K, V> implements Iterable<[K, V]> {
  __element: [K, V]
  size: number
  constructor(entries?: Iterable<[K, V]>)
  get(key: any): V
  set(key: any, value: V): this
  has(key: any): boolean
  forEach(visit: (value: V, key: K) => any, receiver?: any): void
  keys(): Iterable<K>
  values(): Iterable<V>
  entries(): Iterable<[K, V]>
}
export type ReadonlyMap<K, V> = Map<K, V>
export declare class WeakMap<K, V> extends Map<K, V> {}

export declare class WeakRef<T> {
  constructor(target: T)
  deref(): T
}

interface JsonFunctions {
  parse(text: any, reviver?: any): any
  stringify(value: any, replacer?: any, space?: any): string
}
export declare const JSON: JsonFunctions

export declare function structuredClone<T>(value: T, options?: any): T

// The other globals of the language, browsers, runtimes and test runners. A name that is bound nowhere is missing.
export {
  AbortController, AbortSignal, AggregateError, Animation, AnimationEvent, ArrayBuffer, ArrayBufferLike,
  ArrayBufferView, Atomics, Attr, Audio, AudioContext, BigInt, BigInt64Array, BigUint64Array, Blob, Body, BodyInit,
  BroadcastChannel, Buffer, BufferSource, Bun, CSS, CSSRule, CSSStyleDeclaration, CSSStyleSheet, Cache,
  CanvasRenderingContext2D, Capitalize, CharacterData, ChildNode, Clipboard, ClipboardEvent, ClipboardItem, CloseEvent,
  Comment, CompositionEvent, CompressionStream, Console, Crypto, CryptoKey, CustomEvent, Cypress, DOMException,
  DOMMatrix, DOMParser, DOMPoint, DOMRect, DOMTokenList, DataTransfer, DataView, Date, DecompressionStream, Deno,
  Disposable, Document, DocumentFragment, DragEvent, Element, ErrorEvent, ErrorOptions, EvalError, Event,
  EventListener, EventSource, EventTarget, File, FileList, FileReader, FinalizationRegistry, Float32Array,
  Float64Array, FocusEvent, FormData, Function, HTMLAnchorElement, HTMLAudioElement, HTMLBRElement, HTMLBodyElement,
  HTMLButtonElement, HTMLCanvasElement, HTMLCollection, HTMLDetailsElement, HTMLDialogElement, HTMLDivElement,
  HTMLElement, HTMLFormElement, HTMLHeadingElement, HTMLIFrameElement, HTMLImageElement, HTMLInputElement,
  HTMLLIElement, HTMLLabelElement, HTMLLinkElement, HTMLMediaElement, HTMLOListElement, HTMLOptionElement,
  HTMLParagraphElement, HTMLScriptElement, HTMLSelectElement, HTMLSlotElement, HTMLSpanElement, HTMLStyleElement,
  HTMLTableCellElement, HTMLTableElement, HTMLTableRowElement, HTMLTemplateElement, HTMLTextAreaElement,
  HTMLUListElement, HTMLVideoElement, Headers, HeadersInit, History, IDBDatabase, IDBObjectStore, IDBRequest,
  IDBTransaction, Image, ImageBitmap, ImageData, Infinity, InputEvent, Int16Array, Int32Array, Int8Array,
  IntersectionObserver, Intl, IteratorResult, JSX, JsonWebKey, KeyboardEvent, Location, Lowercase, Math, MediaStream,
  MessageChannel, MessageEvent, MessagePort, MouseEvent, MutationObserver, MutationRecord, NaN, Navigator, Node,
  NodeFilter, NodeJS, NodeList, NodeListOf, Notification, OffscreenCanvas, Omit, Option, ParentNode, Partial, Path2D,
  Performance, PerformanceObserver, Pick, PointerEvent, ProgressEvent, PropertyDescriptor, PropertyKey, Proxy,
  ProxyHandler, Range, RangeError, React, ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader,
  ReferenceError, Reflect, RegExpExecArray, RegExpMatchArray, Request, RequestInfo, RequestInit, ResizeObserver,
  Response, ResponseInit, ReturnType, InstanceType, Awaited, SVGElement, SVGSVGElement, Selection, ShadowRoot,
  SharedArrayBuffer, StaticRange, Storage, StringConstructor, SubmitEvent, Symbol, SyntaxError, TemplateStringsArray, Text, TextDecoder,
  TextDecoderStream, TextEncoder, TextEncoderStream, ThisType, Touch, TouchEvent, TransformStream, TypeError, UIEvent,
  URIError, URL, URLPattern, URLSearchParams, Uint16Array, Uint32Array, Uint8Array, Uint8ClampedArray, Uppercase,
  Exclude, Extract, Required,
  WeakSet, WebAssembly, WebGL2RenderingContext, WebGLRenderingContext, WebSocket, WheelEvent, Window, Worker,
  WritableStream, WritableStreamDefaultWriter, XMLHttpRequest, XMLSerializer, __dirname, __filename, addEventListener,
  after, afterAll, afterEach, alert, assert, atob, before, bigint, beforeAll, beforeEach, btoa, caches, cancelAnimationFrame,
  cancelIdleCallback, chrome, clearImmediate, clearInterval, clearTimeout, close, confirm, console, context, crypto,
  customElements, cy, decodeURI, decodeURIComponent, define, describe, dispatchEvent, document, encodeURI,
  encodeURIComponent, escape, eval, event, expect, exports, fetch, getComputedStyle, getSelection, global, globalThis,
  history, indexedDB, isFinite, isNaN, it, jasmine, jest, localStorage, location, matchMedia, module, navigator, open,
  parseFloat, parseInt, performance, postMessage, process, prompt, queueMicrotask, removeEventListener, reportError,
  requestAnimationFrame, requestIdleCallback, require, screen, self, sessionStorage, setImmediate, setInterval,
  setTimeout, suite, test, unescape, vi, window,
  AddEventListenerOptions, AsyncDisposable, BeforeUnloadEvent, BlobPart, CallableFunction, ClipboardItems,
  DataTransferItem, DataTransferItemList, EventListenerObject, EventListenerOptions, EventListenerOrEventListenerObject,
  FormDataEntryValue, FrameRequestCallback, HashChangeEvent, IArguments, IdleDeadline, ImportMeta, NamedNodeMap,
  PopStateEvent, PromiseRejectionEvent, PromiseSettledResult, ScrollBehavior, ScrollIntoViewOptions, StorageEvent,
  SubtleCrypto, Temporal, Transferable, TransitionEvent, TreeWalker, TypedPropertyDescriptor, Uncapitalize,
  VoidFunction, devicePixelRatio, expectTypeOf, innerHeight, innerWidth, scrollTo, xdescribe, xit,
} from 'host'

// What every function has, so that a call of one of these on an unknown value says nothing of a namesake.
export interface __Function {
  apply(self: any, given?: any): any;
  call(self: any, ...given: any[]): any;
  bind(self: any, ...given: any[]): any;
}
