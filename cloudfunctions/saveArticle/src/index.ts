import { BusinessError, exactlyOnce } from '../../../server/index'
import { cloud, isId, saveId, type Input } from '../../database'

// Repeating a save is harmless, but a late copy of one must not undo the unsave that followed it.
export const main = exactlyOnce(cloud, async ({ articleId, saved }: Input, { db, openid }): Promise<void> => {
  if (!openid) throw new BusinessError('NO_USER', '请在小程序内收藏')
  if (!isId(articleId) || typeof saved !== 'boolean') throw new BusinessError('BAD_ARTICLE', '请选择文章')

  const save = db.collection('saves').doc(saveId(openid, articleId))
  if (!saved) return void (await save.remove())
  const article = db.collection('articles').doc(articleId)
  if (!(await article.get().catch(() => null))) throw new BusinessError('NO_SUCH_ARTICLE', '文章已删除')
  await save.set({ data: { openid, articleId } })
})
