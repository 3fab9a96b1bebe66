/** What WeChat's open APIs answer when all is well. Any that is not listed succeeds with no fields. */
import { randomUUID } from 'node:crypto'
import { APPID } from '../functions/platform'
import type { ApiCall, Fields } from './types'

/** One white pixel. */
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mP4DwABAQEAHLCMmQAAAABJRU5ErkJggg=='
const THREE_DAYS = 3 * 24 * 3600

const image = () => ({ contentType: 'image/png', buffer: Buffer.from(PNG, 'base64') })
const list = () => ({ list: [] })
const ticket = () => randomUUID().slice(0, 8)
const signature = () => ({ signature: randomUUID() })
const phoneInfo = (seconds: number) => ({
  phoneNumber: '13800138000',
  purePhoneNumber: '13800138000',
  countryCode: '86',
  watermark: { timestamp: seconds, appid: APPID },
})

const answers: Record<string, (call: ApiCall, seconds: number) => Fields> = {
  'subscribeMessage.send': (_, seconds) => ({ msgid: seconds }),
  'subscribeMessage.getTemplateList': () => ({ data: [] }),
  'subscribeMessage.getCategory': () => ({ data: [] }),
  'subscribeMessage.addTemplate': () => ({ priTmplId: ticket() }),
  'templateMessage.addTemplate': () => ({ templateId: ticket() }),
  'templateMessage.getTemplateList': list,
  'wxacode.get': image,
  'wxacode.getUnlimited': image,
  'wxacode.createQRCode': image,
  'security.msgSecCheck': () => ({ result: { suggest: 'pass', label: 100 }, detail: [], traceId: ticket() }),
  'security.mediaCheckAsync': () => ({ traceId: ticket() }),
  'security.getUserRiskRank': () => ({ riskRank: 0 }),
  'phonenumber.getPhoneNumber': (_, seconds) => ({ phoneInfo: phoneInfo(seconds) }),
  'auth.code2Session': ({ openid }) => ({ openid, sessionKey: ticket() }),
  'urlscheme.generate': () => ({ openlink: `weixin://dl/business/?t=${ticket()}` }),
  'urllink.generate': () => ({ urlLink: `https://link.invalid/${ticket()}` }),
  'shortlink.generate': () => ({ link: `#小程序://local/${ticket()}` }),
  'customerServiceMessage.uploadTempMedia': (_, seconds) => ({ type: 'image', mediaId: ticket(), createdAt: seconds }),
  'customerServiceMessage.getTempMedia': image,
  'updatableMessage.createActivityId': (_, seconds) => ({ activityId: ticket(), expirationTime: seconds + THREE_DAYS }),
  'ocr.printedText': () => ({ items: [], imgSize: { w: 1, h: 1 } }),
  'img.scanQRCode': () => ({ codeResults: [], imgSize: { w: 1, h: 1 } }),
  'analysis.getDailySummary': list,
  'analysis.getDailyVisitTrend': list,
  'analysis.getVisitPage': list,
  'liveBroadcast.getLiveInfo': () => ({ roomInfo: [], total: 0 }),
  'logistics.getAllDelivery': () => ({ count: 0, data: [] }),
  getOpenData: ({ data }, seconds) => ({
    list: (data.list as string[]).map((cloudID) => ({ cloudID, data: phoneInfo(seconds) })),
  }),
  getVoIPSign: signature,
  getCloudCallSign: signature,
}

export function answerOpenApi(call: ApiCall, now: number): Fields {
  return Object.hasOwn(answers, call.api) ? answers[call.api]!(call, Math.floor(now / 1000)) : {}
}
