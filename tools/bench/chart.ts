import { JSDOM } from 'jsdom'

export interface Bar {
  scenario: string
  contender: string
  seconds: number
}

/** Three greys for the peers, and WeChat's green. */
const COLOURS = ['#cfd4da', '#a3abb5', '#76808c', '#07a152']

export async function drawWaits(bars: Bar[]): Promise<string> {
  const Plot = await import('@observablehq/plot')
  const inOrder = (field: keyof Bar) => [...new Set(bars.map((bar) => bar[field]))]
  const place = { x: 'seconds', y: 'contender', fy: 'scenario' }
  const svg = Plot.plot({
    document: new JSDOM().window.document,
    width: 760,
    height: 60 + 17 * bars.length,
    marginLeft: 110,
    marginRight: 130,
    marginTop: 44,
    marginBottom: 10,
    style: { background: 'white', color: '#1f2328', fontSize: '12px' },
    ariaLabel: 'The mean wait of the slowest 5% of reads, by scenario and library',
    x: {
      axis: 'top',
      grid: true,
      label: 'Mean wait of the slowest 5% of reads, in seconds (modelled network)',
      labelAnchor: 'left',
      labelArrow: false,
      labelOffset: 38,
    },
    y: { axis: null, domain: inOrder('contender') },
    fy: { axis: 'left', label: null, domain: inOrder('scenario'), padding: 0.16 },
    color: { domain: inOrder('contender'), range: COLOURS },
    marks: [
      Plot.barX(bars, { ...place, fill: 'contender' }),
      Plot.text(bars, {
        ...place,
        text: (bar: Bar) => `${bar.seconds.toFixed(1)}\u2002${bar.contender}`,
        textAnchor: 'start',
        dx: 5,
        fontSize: 11,
        fill: 'currentColor',
        stroke: 'white',
      }),
    ],
  })
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  return `${svg.outerHTML}\n`
}
