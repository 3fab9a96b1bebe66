import { writeFileSync } from 'node:fs'
import { generateDtsBundle } from 'dts-bundle-generator'

const entries = { miniprogram: 'miniprogram/db-service', server: 'server', testing: 'testing' }

/** One self-contained index.d.ts beside each entry, so that copying a built file can bring its types. */
export function buildTypes(): void {
  const bundles = generateDtsBundle(
    Object.values(entries).map((folder) => ({
      filePath: `${folder}/index.ts`,
      output: { noBanner: true, exportReferencedTypes: false },
    })),
    { preferredConfigPath: 'tsconfig.json' },
  )
  Object.keys(entries).forEach((name, index) => writeFileSync(`dist/${name}/index.d.ts`, bundles[index]!))
}
