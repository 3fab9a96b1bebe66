/** Untidy on purpose: fields are missing, null or of another type, as in a shop that has been running for a while. */
export const shop = {
  goods: [
    {
      _id: 'a',
      name: '龙井茶',
      price: 30,
      kind: 'drink',
      tags: ['tea', 'green'],
      at: new Date('2024-01-31T17:00:00Z'),
      shop: { city: '杭州', floor: 1 },
      skus: [
        { size: 'S', stock: 1 },
        { size: 'L', stock: 5 },
      ],
      stars: [3, 1, 9],
      note: null,
    },
    {
      _id: 'b',
      name: 'Apple Pie',
      price: 12.5,
      kind: 'food',
      tags: ['sweet'],
      at: new Date('2024-02-01T03:00:00Z'),
      shop: { city: '上海' },
      skus: [{ size: 'S', stock: 7 }],
      stars: [2, 4],
    },
    { _id: 'c', name: 'apple', price: '12', kind: 'food', tags: [], at: new Date('2023-12-30T12:00:00Z'), note: 'a.b' },
    { _id: 'd', name: '咖啡', price: 30, kind: 'drink' },
  ],
  kinds: [
    { _id: 'drink', title: '饮品' },
    { _id: 'food', title: '点心' },
  ],
}
