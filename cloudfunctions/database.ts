import cloud from 'wx-server-sdk'

// The SDK takes this symbol for `env`, though its typings ask for a string.
cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV as unknown as string })

export { cloud }
export const db = cloud.database()

/** What a caller sent. Nothing in it is trusted until it has been checked. */
export type Input = Record<string, unknown>

export const isId = (value: unknown): value is string => typeof value === 'string' && /^[\w-]{1,64}$/.test(value)

/** The id, in `saves`, of one reader's save of one article. */
export const saveId = (openid: string, articleId: string) => `${openid}_${articleId}`

export async function rowsOf<Row>(query: cloud.DB.Query): Promise<Row[]> {
  const { data } = (await query.get()) as cloud.DB.IQueryResult
  return data as Row[]
}
