/** The types by which an app declares its cloud functions, and has names, data and results checked. */
import type { PayloadOf } from '../transport/envelopes'
import type { Untyped } from '../values/guards'
import type { Attempt, DbResponse, EnqueueOptions, RequestOptions, TaskAttempt, TaskOptions } from './types'

/* eslint-disable @typescript-eslint/no-empty-object-type -- these two are filled in by the app */
/**
 * An app declares its functions here, each as its handler's type:
 * `declare module 'wx-db-service' { interface CloudFunctions { createOrder: typeof main } }`
 */
export interface CloudFunctions {}

/** An app that configures one of `envelopes` says so here, and results are typed as their payload: `{ unwrap: true }`. */
export interface Configured {}
/* eslint-enable */

/** Whether the default client opens envelopes. */
export type DefaultUnwraps = Configured extends { unwrap: true } ? true : false

/** Declares a function that chooses a handler by one field: `api: Routes<'action', { list: typeof list }>`. */
export type Routes<Field extends string, Handlers> = {
  [Route in keyof Handlers]: (data: Record<Field, Route> & DataFor<Handlers[Route]>) => ResultFor<Handlers[Route]>
}[keyof Handlers]

export type FunctionName = [keyof CloudFunctions] extends [never] ? string : Extract<keyof CloudFunctions, string>

type HandlerOf<Name> = Name extends keyof CloudFunctions ? CloudFunctions[Name] : (data: Untyped) => Untyped
type DataFor<Handler> = Handler extends (data: infer Data, ...rest: never[]) => unknown ? Data : never
type ResultFor<Handler> = Handler extends (...args: never[]) => infer Result ? Awaited<Result> : never

/** The handlers that take this data. For a function without routes, that is its only one. */
type Taking<Handler, Data> = Handler extends unknown ? ([Data] extends [DataFor<Handler>] ? Handler : never) : never

type IsUnion<Type, Whole = Type> = Type extends unknown ? ([Whole] extends [Type] ? false : true) : never
export type RoutedName = {
  [Name in keyof CloudFunctions]: IsUnion<CloudFunctions[Name]> extends true ? Name : never
}[keyof CloudFunctions]

/** A value as it is after JSON. */
type Json<T> = 0 extends 1 & T
  ? T
  : T extends Date
    ? string
    : T extends ArrayBuffer
      ? T
      : T extends object
        ? { [Key in keyof T]: Json<T[Key]> }
        : T

export type DataOf<Name> = DataFor<HandlerOf<Name>>

/** What the function returns. For one with routes, `Data` narrows it to the route's. */
export type RawOf<Name, Data = never> = Json<ResultFor<Taking<HandlerOf<Name>, Data>>>

/** What a caller gets. */
export type ResultOf<Name, Data = never, Unwraps = DefaultUnwraps> = Unwraps extends true
  ? PayloadOf<RawOf<Name, Data>>
  : RawOf<Name, Data>

/** A function is called for each attempt, for values that work only once. */
export type DataOrMaker<Data> =
  (unknown extends Data ? object : Data) | ((attempt: Attempt) => Data | PromiseLike<Data>)

/** The arguments after a function's name. The data may be left out when the function needs none. */
export type CallArguments<Name, Options> =
  Record<never, never> extends DataOf<Name>
    ? [data?: DataOrMaker<DataOf<Name>> | null, options?: Options]
    : [data: DataOrMaker<DataOf<Name>>, options?: Options]

/** Lets a call's own `unwrap` decide the type of its result. */
export type Unwrapping<Options, Raw, Result> = Omit<Options, 'unwrap'> & { unwrap?: (result: Raw) => Result }

export interface DbRequest<Unwraps = DefaultUnwraps> {
  <Name extends RoutedName, Data extends DataOf<Name>, Result = ResultOf<Name, Data, Unwraps>>(
    name: Name,
    data: Data,
    options?: Unwrapping<RequestOptions<NoInfer<Result>>, RawOf<Name, Data>, Result>,
  ): Promise<DbResponse<NoInfer<Result>>>
  <Name extends FunctionName, Result = ResultOf<Name, never, Unwraps>>(
    name: Name,
    data: DataOrMaker<DataOf<Name>>,
    options?: Unwrapping<RequestOptions<NoInfer<Result>>, RawOf<Name>, Result>,
  ): Promise<DbResponse<NoInfer<Result>>>
  <Name extends FunctionName, Result = ResultOf<Name, never, Unwraps>>(
    name: Name,
    ...rest: CallArguments<Name, Unwrapping<RequestOptions<NoInfer<Result>>, RawOf<Name>, Result>>
  ): Promise<DbResponse<NoInfer<Result>>>
}

export type DbTask = <Raw, Result = Raw>(
  name: string,
  run: (attempt: TaskAttempt) => Raw | PromiseLike<Raw>,
  options?: Unwrapping<TaskOptions<NoInfer<Result>>, Raw, Result>,
) => Promise<DbResponse<NoInfer<Result>>>

export type DbEnqueue = <Name extends FunctionName>(
  name: Name,
  ...rest: CallArguments<Name, EnqueueOptions>
) => Promise<{ id: string }>

export type SetCache = <Name extends FunctionName, Data extends DataOf<Name>>(
  name: Name,
  data: Data | null | undefined,
  result: ((earlier: RawOf<Name, Data> | undefined) => RawOf<Name, Data> | undefined) | RawOf<Name, Data>,
) => void
