import { fromBase64, toBase64 } from '../bytes'
import type { Callbacks } from '../call-styles'
import { canvasContext, canvasNode, inertObject } from './inert'

export const WINDOW = {
  pixelRatio: 3,
  screenWidth: 375,
  screenHeight: 812,
  windowWidth: 375,
  windowHeight: 724,
  statusBarHeight: 44,
  screenTop: 88,
  safeArea: { left: 0, right: 375, top: 44, bottom: 778, width: 375, height: 734 },
}
const DEVICE = { brand: 'devtools', model: 'iPhone X', system: 'iOS 15.0', platform: 'devtools', benchmarkLevel: -1 }
const WECHAT = { SDKVersion: '3.0.0', version: '8.0.40', language: 'zh_CN', theme: 'light', fontSizeSetting: 16 }
const PLACE = { latitude: 31.2304, longitude: 121.4737 }
const USER = { nickName: '微信用户', avatarUrl: '', gender: 0, country: '', province: '', city: '', language: 'zh_CN' }
export const PHOTO = 'wxfile://tmp/photo.png'
export const PHOTO_SIZE = 1024

const system = () => ({ ...WINDOW, ...DEVICE, ...WECHAT, deviceOrientation: 'portrait' })
const user = () => ({ userInfo: { ...USER }, rawData: JSON.stringify(USER), signature: '', encryptedData: '', iv: '' })
const SCOPES = ['userInfo', 'userLocation', 'userFuzzyLocation', 'address', 'writePhotosAlbum', 'camera', 'record']
const settings = (granted: string[]) => () => ({
  authSetting: Object.fromEntries(granted.map((scope) => [`scope.${scope}`, true])),
  subscriptionsSetting: { mainSwitch: true },
})
const location = () => ({ ...PLACE, speed: 0, accuracy: 10, altitude: 0 })
const chosen = () => ({ tempFiles: [{ path: PHOTO, tempFilePath: PHOTO, name: 'photo.png', size: PHOTO_SIZE }] })
const temporary = () => ({ tempFilePath: PHOTO })
const player = () => inertObject({ src: '', paused: true, duration: 0, currentTime: 0 })

function animation() {
  const steps: Record<string, unknown> = new Proxy(
    { export: () => ({ actions: [] }) },
    {
      get: (own, name) =>
        name in own || name === 'toJSON' || name === 'then' ? (Reflect.get(own, name) as unknown) : () => steps,
    },
  )
  return steps
}

/** It only looks asynchronous. ColorUI's app.js and its like count on the callback having run before any page loads. */
export function getSystemInfo(callbacks: Callbacks<object> = {}) {
  const answer = { ...system(), errMsg: 'getSystemInfo:ok' }
  callbacks.success?.(answer)
  callbacks.complete?.(answer)
  return callbacks.success || callbacks.fail || callbacks.complete ? undefined : Promise.resolve(answer)
}

/** What the functions that return their result give. */
export const RETURNS: Record<string, (...args: never[]) => unknown> = {
  canIUse: () => true,
  getSystemInfoSync: system,
  getWindowInfo: () => ({ ...WINDOW }),
  getDeviceInfo: () => ({ ...DEVICE }),
  getAppBaseInfo: () => ({ ...WECHAT }),
  getSystemSetting: () => ({ bluetoothEnabled: false, locationEnabled: true, wifiEnabled: true }),
  getAppAuthorizeSetting: () => ({}),
  getSkylineInfoSync: () => ({ isSupported: false }),
  getApiCategory: () => 'default',
  isVKSupport: () => false,
  getExtConfigSync: () => ({}),
  getBatteryInfoSync: () => ({ level: 100, isCharging: false }),
  getMenuButtonBoundingClientRect: () => ({ left: 281, right: 368, top: 48, bottom: 80, width: 87, height: 32 }),
  getAccountInfoSync: () => ({ miniProgram: { appId: 'wx0000000000000000', envVersion: 'release', version: '' } }),
  getPerformance: () => inertObject({ now: Date.now, getEntries: () => [], getEntriesByType: () => [] }),
  createAnimation: animation,
  createCanvasContext: canvasContext,
  createContext: canvasContext,
  createOffscreenCanvas: canvasNode,
  createInnerAudioContext: player,
  getBackgroundAudioManager: player,
  arrayBufferToBase64: (buffer: ArrayBuffer) => toBase64(new Uint8Array(buffer)),
  base64ToArrayBuffer: (text: string) => fromBase64(text).buffer,
}

/** What the asynchronous functions answer: the user agrees to whatever is asked, and picks the first choice. */
export const ANSWERS: Record<string, (options: never) => object> = {
  getSystemInfoAsync: system,
  getUserInfo: user,
  getUserProfile: user,
  // A new user, as the empty database says. Apps take a granted scope to mean that they have the user's record.
  getSetting: settings([]),
  openSetting: settings(SCOPES),
  getPrivacySetting: () => ({ needAuthorization: false, privacyContractName: '' }),
  getLocation: location,
  getFuzzyLocation: location,
  chooseLocation: () => ({ ...PLACE, name: '人民广场', address: '上海市黄浦区人民大道' }),
  chooseAddress: () => ({
    userName: '测试用户',
    telNumber: '13800000000',
    provinceName: '上海市',
    cityName: '上海市',
    countyName: '黄浦区',
    detailInfo: '人民大道 1 号',
    postalCode: '200000',
  }),
  chooseImage: () => ({ ...chosen(), tempFilePaths: [PHOTO] }),
  chooseMedia: chosen,
  chooseMessageFile: chosen,
  chooseVideo: () => ({ ...temporary(), size: PHOTO_SIZE, duration: 1, width: 100, height: 100 }),
  compressImage: temporary,
  canvasToTempFilePath: temporary,
  getImageInfo: ({ src }: { src: string }) => ({ path: src, width: 100, height: 100, type: 'png' }),
  getSavedFileList: () => ({ fileList: [] }),
  getClipboardData: () => ({ data: '' }),
  getExtConfig: () => ({ extConfig: {} }),
  getBatteryInfo: () => ({ level: 100, isCharging: false }),
  getScreenBrightness: () => ({ value: 0.5 }),
  scanCode: () => ({ result: '', scanType: 'QR_CODE' }),
  showActionSheet: () => ({ tapIndex: 0 }),
  requestSubscribeMessage: ({ tmplIds = [] }: { tmplIds?: string[] }) =>
    Object.fromEntries(tmplIds.map((id) => [id, 'accept'])),
}
