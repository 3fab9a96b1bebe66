export * from './cloud'
export * from './page'
export * from './phone'
export * from './realm'
