// Runs the code that a test sends, so that each test can show its own use of the SDK.
const cloud = require('wx-server-sdk')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })
const db = cloud.database()

exports.main = (event, context) => {
  const kit = { cloud, db, _: db.command, $: db.command.aggregate, event, context, require }
  return new Function(`return ${event.code}`)()(kit, event.input)
}
