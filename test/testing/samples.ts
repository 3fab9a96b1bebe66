import { readFileSync } from 'node:fs'
import { lexer } from 'marked'

/** The code blocks of one language in a Markdown file. */
export const samplesOf = (file: string, language: string): string[] =>
  lexer(readFileSync(file, 'utf8')).flatMap((token) =>
    token.type === 'code' && token.lang === language ? [token.text as string] : [],
  )
