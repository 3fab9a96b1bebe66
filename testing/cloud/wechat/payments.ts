/** WeChat Pay's books: the orders that functions place, and what becomes of them. */
import { randomBytes } from 'node:crypto'
import { APPID, DEFAULT_OPENID } from '../functions/platform'
import type { ApiCall, Fields } from './types'

interface Order {
  outTradeNo: string
  totalFee: number
  functionName?: string
  subMchId?: string
  attach?: string
  openid: string
  state: 'NOTPAY' | 'SUCCESS' | 'REFUND' | 'CLOSED'
  /** The fields that it gains by being paid. */
  receipt?: { transactionId: string; timeEnd: string; bankType: string; feeType: string; cashFee: number }
  refunds: Map<string, { outRefundNo: string; refundId: string; refundFee: number }>
}

const BEIJING_OFFSET = 8 * 3600_000
const MERCHANT = { appid: 'wx0000000000000001', mchId: '1800000000', subAppid: APPID }

const nonce = () => randomBytes(8).toString('hex')
const isAmount = (value: unknown) => Number.isInteger(Number(value)) && Number(value) > 0

const answered = (fields: Fields) => ({
  returnCode: 'SUCCESS',
  returnMsg: 'OK',
  ...MERCHANT,
  nonceStr: nonce(),
  ...fields,
})
const succeeded = (fields?: Fields) => answered({ resultCode: 'SUCCESS', ...fields })
const declined = (errCodeDes: string) => answered({ resultCode: 'FAIL', errCodeDes })
const malformed = (field: string) => ({ returnCode: 'FAIL', returnMsg: `参数格式校验错误：${field}` })

function describe({ outTradeNo, totalFee, subMchId, attach, openid, receipt }: Order): Fields {
  // The payer is `subOpenid`. `openid` is the same person as Tencent's own merchant account knows them.
  const payer = { openid: `provider-${openid}`, isSubscribe: 'N', subOpenid: openid, subIsSubscribe: 'N' }
  return { outTradeNo, totalFee, subMchId, attach, ...(receipt && { ...receipt, ...payer, tradeType: 'JSAPI' }) }
}

export class Payments {
  private readonly orders = new Map<string, Order>()
  private serial = 0

  constructor(private readonly clock: { now(): number }) {}

  answer({ api, data, openid }: ApiCall): Fields {
    if (api === 'unifiedOrder') return this.place(data, openid)
    if (!['queryOrder', 'closeOrder', 'refund', 'queryRefund'].includes(api)) return succeeded()
    const order = this.find(data)
    if (!order) return declined('订单不存在')
    if (api === 'queryOrder') return succeeded({ ...describe(order), tradeState: order.state })
    if (api === 'closeOrder') return this.close(order)
    return api === 'refund' ? this.refund(order, data) : this.listRefunds(order)
  }

  /** Paying again changes nothing. */
  pay(outTradeNo: string): Order {
    const order = this.orders.get(String(outTradeNo))
    if (!order) throw new Error(`No function has placed an order "${outTradeNo}" with cloudPay.unifiedOrder.`)
    if (order.state === 'CLOSED') throw new Error(`The order "${outTradeNo}" is closed, so it cannot be paid.`)
    if (order.receipt) return order
    const timeEnd = new Date(this.clock.now() + BEIJING_OFFSET).toISOString().replace(/\D/g, '').slice(0, 14)
    order.receipt = {
      transactionId: this.newId('42'),
      timeEnd,
      bankType: 'OTHERS',
      feeType: 'CNY',
      cashFee: order.totalFee,
    }
    order.state = 'SUCCESS'
    return order
  }

  /** Pays the order, and gives its notification with the function and the user that it is for. */
  notification(outTradeNo: string, { functionName, ...fields }: Fields) {
    if (functionName && !this.orders.has(String(outTradeNo)))
      this.place({ ...fields, outTradeNo }, fields.subOpenid as string)
    const order = this.pay(outTradeNo)
    const name = (functionName as string | undefined) ?? order.functionName
    if (!name) throw new Error(`The order "${outTradeNo}" was placed with no functionName to notify.`)
    const userInfo = { appId: APPID, openId: order.openid }
    return {
      name,
      openid: order.openid,
      event: succeeded({ returnMsg: undefined, ...describe(order), userInfo, ...fields }),
    }
  }

  private find({ outTradeNo, transactionId, outRefundNo, refundId }: Fields): Order | undefined {
    if (outTradeNo) return this.orders.get(String(outTradeNo))
    return [...this.orders.values()].find(({ receipt, refunds }) =>
      transactionId
        ? receipt?.transactionId === transactionId
        : [...refunds.values()].some((refund) => refund.outRefundNo === outRefundNo || refund.refundId === refundId),
    )
  }

  private place(data: Fields, caller = DEFAULT_OPENID): Fields {
    if (!data.outTradeNo) return malformed('out_trade_no')
    if (!isAmount(data.totalFee)) return malformed('total_fee')
    const [outTradeNo, totalFee] = [String(data.outTradeNo), Number(data.totalFee)]
    const earlier = this.orders.get(outTradeNo)
    if (earlier?.receipt) return declined('该订单已支付')
    if (earlier?.state === 'CLOSED') return declined('该订单已关闭')
    if (earlier && earlier.totalFee !== totalFee) return declined('201 商户订单号重复')

    const { functionName, subMchId, attach, subOpenid: openid = caller } = data as Record<string, string | undefined>
    this.orders.set(outTradeNo, {
      outTradeNo,
      totalFee,
      functionName,
      subMchId,
      attach,
      openid,
      state: 'NOTPAY',
      refunds: new Map(),
    })
    const prepayId = `wx${nonce()}`
    const timeStamp = String(Math.floor(this.clock.now() / 1000))
    const payment = {
      appId: APPID,
      timeStamp,
      nonceStr: nonce(),
      package: `prepay_id=${prepayId}`,
      signType: 'MD5',
      paySign: nonce(),
    }
    return succeeded({ subMchId, tradeType: 'JSAPI', prepayId, payment })
  }

  private close(order: Order): Fields {
    if (order.receipt) return declined('该订单已支付')
    order.state = 'CLOSED'
    return succeeded()
  }

  /** One `outRefundNo` refunds once, however often it is sent. */
  private refund(order: Order, data: Fields): Fields {
    if (!data.outRefundNo) return malformed('out_refund_no')
    if (!isAmount(data.refundFee)) return malformed('refund_fee')
    if (!order.receipt) return declined('订单未支付')
    const [outRefundNo, refundFee] = [String(data.outRefundNo), Number(data.refundFee)]
    const earlier = order.refunds.get(outRefundNo)
    if (Number(data.totalFee) !== order.totalFee || (earlier && earlier.refundFee !== refundFee))
      return declined('订单金额或退款金额与之前请求不一致，请核实后再试')
    const refunded = [...order.refunds.values()].reduce((sum, refund) => sum + refund.refundFee, 0)
    if (!earlier && refunded + refundFee > order.totalFee) return declined('累计退款金额大于支付金额')

    const refund = earlier ?? { outRefundNo, refundFee, refundId: this.newId('50') }
    order.refunds.set(outRefundNo, refund)
    order.state = 'REFUND'
    return succeeded({ ...describe(order), ...refund })
  }

  private listRefunds(order: Order): Fields {
    const refunds = [...order.refunds.values()]
    if (!refunds.length) return declined('退款不存在')
    return succeeded({
      ...describe(order),
      refundCount: refunds.length,
      outRefundNoList: refunds.map(({ outRefundNo }) => outRefundNo),
      refundIdList: refunds.map(({ refundId }) => refundId),
      refundFeeList: refunds.map(({ refundFee }) => refundFee),
      refundStatusList: refunds.map(() => 'SUCCESS'),
    })
  }

  private newId(prefix: string): string {
    return prefix + String(++this.serial).padStart(26, '0')
  }
}
