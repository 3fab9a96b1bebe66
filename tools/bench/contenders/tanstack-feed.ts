/** A live page on TanStack Query's observers, with optimistic updates to its cache. */
import { MutationObserver, QueryClient, QueryObserver } from '@tanstack/query-core'
import type { OpenFeed, Post } from '.'
import { callWithin } from './call'

const client = new QueryClient()
const queryKey = ['feed']

class Refusal extends Error {}

const setLiked = (id: number, liked: boolean) =>
  client.setQueryData<Post[]>(queryKey, (posts) => posts?.map((post) => (post.id === id ? { ...post, liked } : post)))

const feed =
  (isTuned: boolean): OpenFeed =>
  (page, { timeout, firstDelay }) => {
    const retries = {
      retry: (failed: number, error: Error) => failed < 3 && !(error instanceof Refusal),
      retryDelay: (failed: number) => firstDelay * 2 ** failed,
    }
    const queryFn = () => callWithin(timeout, 'getFeed', {})
    new QueryObserver(client, { queryKey, queryFn, notifyOnChangeProps: ['data'], ...retries }).subscribe(({ data }) =>
      page.setData({ 'feed.result': data }),
    )

    return (id) =>
      new MutationObserver(client, {
        ...retries,
        async mutationFn() {
          if (!(await callWithin(timeout, 'like', { id }))) throw new Refusal()
        },
        async onMutate() {
          await client.cancelQueries({ queryKey })
          const snapshot = client.getQueryData(queryKey)
          setLiked(id, true)
          return snapshot
        },
        onError: (_error, _variables, snapshot) =>
          isTuned ? setLiked(id, false) : client.setQueryData(queryKey, snapshot),
        onSettled() {
          if (!isTuned || client.isMutating() === 1) void client.invalidateQueries({ queryKey })
        },
      }).mutate()
  }

/** Restores a snapshot on a failure, and refetches after every write. */
export const guide = feed(false)
/** Undoes only the row that failed, and refetches only after the last write that is out. */
export const tuned = feed(true)
