/** A test's hold on the stand-ins for WeChat. */
import { copy } from '../copy'
import type { Engine } from '../engine'
import { checkCaller } from '../options'
import type { Recorder } from './recorder'
import type { Fields, PayStandIn, StandIn } from './types'

const control = (recorder: Recorder): StandIn => ({
  get calls() {
    return copy(recorder.calls.latest())
  },
  script: (api, ...answers) => recorder.script(api, answers),
  answer: (api, answer) => recorder.answer(api, answer),
})

export const controlOpenApi = ({ wechat }: Engine) => control(wechat.openapi)

export const controlPayments = ({ wechat, runner }: Engine): PayStandIn =>
  Object.assign(control(wechat.cloudPay), {
    pay: (outTradeNo) => void wechat.payments.pay(outTradeNo),
    async notify(outTradeNo, fields = {}, fault) {
      checkCaller({ fault })
      const { name, openid, event } = wechat.payments.notification(outTradeNo, fields)
      const outcome = await runner.invoke(name, JSON.stringify(event), { source: 'wx_paycallback', openid, fault })
      if ('failure' in outcome) return { acknowledged: false, error: outcome.failure.text }
      const result = JSON.parse(outcome.json) as Fields | null
      return { acknowledged: result?.errcode === 0, result }
    },
  } satisfies Omit<PayStandIn, keyof StandIn>)
