import { MAX_KEYWORD_LENGTH, type Article, type ArticleRow, type Listing } from '../../../miniprogram/shop'
import { callerOf } from '../../../server/index'
import { cloud, db, rowsOf, saveId, type Input } from '../../database'
import { readPage } from '../../paging'
import { seed } from '../../seed'

function mentioning(text: string) {
  // Escaped, so that a search for "." or "(" looks for that character.
  const pattern = db.RegExp({ regexp: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), options: 'i' })
  return db.command.or([{ topic: pattern }, { title: pattern }, { summary: pattern }])
}

async function savedAmong(articles: Article[], openid: string | undefined): Promise<string[]> {
  if (!openid || !articles.length) return []
  const _id = db.command.in(articles.map((article) => saveId(openid, article._id)))
  const saves = await rowsOf<{ articleId: string }>(db.collection('saves').where({ _id }))
  return saves.map((save) => save.articleId)
}

export async function main({ keyword = '', after }: Input, context: unknown): Promise<Listing<ArticleRow>> {
  if (typeof keyword !== 'string' || [...keyword].length > MAX_KEYWORD_LENGTH)
    throw new TypeError(`\`keyword\` must be text of at most ${MAX_KEYWORD_LENGTH} characters.`)
  await seed('articles', 'saves')
  const text = keyword.trim()
  const { rows, next } = await readPage<Article>('articles', text ? [mentioning(text)] : [], after)
  const saved = await savedAmong(rows, callerOf(cloud, context).openid)
  return { rows: rows.map((row) => ({ ...row, saved: saved.includes(row._id) })), next }
}
