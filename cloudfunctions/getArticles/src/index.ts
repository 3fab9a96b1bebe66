import { MAX_KEYWORD_LENGTH, type Article, type Listing } from '../../../miniprogram/shop'
import { db, type Input } from '../../database'
import { readPage } from '../../paging'
import { seed } from '../../seed'

function mentioning(text: string) {
  // Escaped, so that a search for "." or "(" looks for that character.
  const pattern = db.RegExp({ regexp: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), options: 'i' })
  return db.command.or([{ topic: pattern }, { title: pattern }, { summary: pattern }])
}

export async function main({ keyword = '', after }: Input): Promise<Listing<Article>> {
  if (typeof keyword !== 'string' || [...keyword].length > MAX_KEYWORD_LENGTH)
    throw new TypeError(`\`keyword\` must be text of at most ${MAX_KEYWORD_LENGTH} characters.`)
  await seed('articles')
  const text = keyword.trim()
  return readPage('articles', text ? [mentioning(text)] : [], after)
}
