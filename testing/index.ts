export * from './cloud'
export * from './phone'
export * from './realm'
