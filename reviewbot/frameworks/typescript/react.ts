// React, as far as it carries a repository's props, state and context from one place to another.

import * as React from '<this>'
export default React

export interface FunctionComponent<P = {}> {
  (props: P, ...legacy: any[]): __Element
}
export type FC<P = {}> = FunctionComponent<P>
export type VFC<P = {}> = FunctionComponent<P>
export type ComponentType<P = {}> = FunctionComponent<P>
export type PropsWithChildren<P = {}> = P & { children?: any }

export declare class Component<P, S> {
  constructor(props: P, context?: any)
  props: P
  state: S
}
export declare class PureComponent<P, S> extends Component<P, S> {}

export declare function memo<C>(component: C, areEqual?: any): C
export declare function forwardRef<T, P>(render: (props: P, ref: any) => any): (props: P) => __Element
export declare function lazy<M>(load: () => Promise<M>): M

export interface RefObject<T> { current: T }
export type MutableRefObject<T> = RefObject<T>
export declare function createRef<T>(): RefObject<T>
export declare function useRef<T>(initial?: T): RefObject<T>

export interface Context<T> { __value: T }
export declare function createContext<T>(initial?: T): Context<T>
export declare function useContext<T>(context: Context<T>): T
export declare function use<T>(source: Context<T> | Promise<T>): T

export declare function useState<S>(initial?: (() => S) | S): [S, (next?: ((previous: S) => any) | any) => void]
export declare function useReducer<S>(reducer: (state: S, action: any) => S, ...initial: any[]): [S, any]
export declare function useMemo<T>(make: () => T, dependencies?: any): T
export declare function useCallback<F>(callback: F, dependencies?: any): F
export declare function useDeferredValue<T>(value: T, initial?: any): T
export declare function useSyncExternalStore<T>(subscribe: any, read: () => T, readOnServer?: any): T
