/* eslint-disable @typescript-eslint/no-empty-object-type -- each interface is merged into one of the same name */
import type { PageMethods } from './db-service/index'
import type { ShopFunctions } from './shop'

// dbRequest and dbLoad now check each function's name and data, and know its result.
declare module './db-service/index' {
  interface CloudFunctions extends ShopFunctions {}
}

// WeChat's typings carry a behavior's methods into Component({}), but not into Page({}).
declare global {
  namespace WechatMiniprogram.Page {
    interface InstanceProperties extends PageMethods {}
  }
}
