import { execFileSync } from 'node:child_process'
import { buildSync } from 'esbuild'
import type { Report, Section } from './report'

/** A section that runs probes/NAME.ts in a Node process of its own, for the sake of V8's flags or of its globals. */
export const probe =
  (name: string, flags: string[] = []): Section =>
  (settings) => {
    const outfile = `.cache/bench/${name}.js`
    // Bundled first, because tsx needs WebAssembly, which --jitless turns off.
    buildSync({
      stdin: {
        contents: `import { measure } from './probes/${name}'
          measure(${JSON.stringify(settings)}).then((report) => console.log(JSON.stringify(report)))`,
        resolveDir: __dirname,
      },
      bundle: true,
      platform: 'node',
      packages: 'external',
      // The package says that it has no side effects, which is not so of the kit's source.
      ignoreAnnotations: true,
      outfile,
    })
    const output = execFileSync(process.execPath, [...flags, outfile], { encoding: 'utf8', stdio: 'pipe' })
    return Promise.resolve(JSON.parse(output) as Report)
  }
