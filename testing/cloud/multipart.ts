/** The fields of a multipart form. `Response.formData()` would decode the SDK's binary fields, which have no file name, as text. */
export function parseForm(body: Buffer): Record<string, Buffer> {
  const text = body.toString('latin1')
  const boundary = text.slice(0, text.indexOf('\r\n'))
  const fields = `\r\n${text}`.split(`\r\n${boundary}`).flatMap((part) => {
    const name = /\bname="([^"]*)"/.exec(part)?.[1]
    return name ? [[name, Buffer.from(part.slice(part.indexOf('\r\n\r\n') + 4), 'latin1')] as const] : []
  })
  return Object.fromEntries(fields)
}
