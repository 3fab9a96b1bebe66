/** `npx tsx tools/preview/screenshot.ts` plays the preview's story and saves docs/images/preview.png. */
import { launchChromium } from './chromium'
import { startPreview } from './server'

async function main(): Promise<void> {
  const browser = await launchChromium()
  const preview = await startPreview(0)
  try {
    const page = await browser.newPage({ viewport: { width: 1240, height: 800 } })
    const app = page.frameLocator('#app')
    await page.goto(preview.url)

    await app.getByRole('button', { name: '购买' }).nth(1).click()
    await page.getByRole('button', { name: '丢掉下一个响应' }).click()
    await app.getByRole('button', { name: '提交订单' }).click({ clickCount: 5 })
    await app.getByRole('button', { name: '查看我的订单' }).click()
    await app.getByText('待发货').waitFor()

    await page.getByLabel('断网').check()
    await app.getByRole('button', { name: '首页' }).click()
    await app.getByText('数据可能不是最新').waitFor()
    await page.getByText('改用缓存').waitFor()
    await page.screenshot({ path: `${__dirname}/../../docs/images/preview.png` })
  } finally {
    await Promise.all([browser.close(), preview.close()])
  }
}

void main()
