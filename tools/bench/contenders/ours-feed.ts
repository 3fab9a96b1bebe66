/** A live page on wx-db-service as it is built, with no configuration. */
import type { OpenFeed, Post } from '.'
import type { PageMethods } from '../../../miniprogram/db-service'
import type { Client } from '../client'

// eslint-disable-next-line @typescript-eslint/no-require-imports -- typed from the source, so tsc needs no build
const { requestBehavior } = require('wx-db-service') as Client

export const open: OpenFeed = (bare) => {
  const page = Object.assign(bare, (requestBehavior() as unknown as { methods: PageMethods }).methods)
  void page.dbLoad('feed', 'getFeed', undefined, {
    optimistic(posts: Post[], { data }) {
      posts.find((post) => post.id === (data as Post).id)!.liked = true
    },
  })
  return (id) => page.dbRequest('like', { id }, { idempotent: 'token' })
}
