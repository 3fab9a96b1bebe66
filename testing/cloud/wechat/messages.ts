/** The protocol buffers in which the SDK sends open API calls, with the field numbers that its source uses. */
import { createRequire } from 'node:module'
import type * as protobuf from 'protobufjs'

const SCHEMA = `
  syntax = "proto2";
  message Pair { optional string key = 1; optional bytes value = 2; optional string filename = 4; }
  message Pairs { repeated Pair pairs = 1; }
  message Service { optional bytes request = 2; }
  message Request { optional Pairs openApi = 2; optional Service service = 4; }
  message Response { optional bytes body = 1; optional string contentType = 2; optional int32 serviceError = 6; }

  message OpenDataRequest { repeated string list = 2; }
  message OpenDataItem { optional string json = 2; }
  message OpenDataResponse { repeated OpenDataItem list = 1; }
  message VoipRequest { optional string groupId = 2; optional uint32 timestamp = 3; optional string nonce = 4; }
  message SignRequest { repeated string parameterList = 2; }
  message SignResponse { optional string signature = 1; }
  message Credentials { optional string secretId = 1; optional string secretKey = 2; }
  message TokenResponse { optional Credentials credentials = 1; }
`

let root: protobuf.Root | undefined

/** The library is the SDK's own copy, so that there is nothing more to install. */
function typeOf(name: string): protobuf.Type {
  if (!root) {
    const sdk = createRequire(__filename).resolve('wx-server-sdk')
    root = (createRequire(sdk)('protobufjs') as typeof protobuf).parse(SCHEMA).root
  }
  return root.lookupType(name)
}

export const decode = <Message>(name: string, bytes: Uint8Array): Message =>
  typeOf(name).toObject(typeOf(name).decode(bytes), { arrays: true }) as Message

export const encode = (name: string, message: object): Buffer => Buffer.from(typeOf(name).encode(message).finish())
