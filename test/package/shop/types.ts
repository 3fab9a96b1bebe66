import { dbRequest, isDbError, type DbResponse } from 'wx-db-service'
import { BusinessError } from 'wx-db-service/server'
import { createPhone, inlineCloud } from 'wx-db-service/testing'

export const answer: Promise<DbResponse> = dbRequest('countOrders', {}, { cache: true })
export const codeOf = (error: unknown) => isDbError(error) && error.code
export const refusal = new BusinessError('SOLD_OUT', '已售罄')

// @ts-expect-error the option is checked
dbRequest('countOrders', {}, { idempotent: 'twice' })
// @ts-expect-error so is a fault
createPhone(inlineCloud({})).script('lose-everything')
