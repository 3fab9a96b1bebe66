const cloud = require('wx-server-sdk')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })

/** A `main` that routes on `event.action`. */
const routed = (routes) => (event, context) => routes[event.action](event, context)

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

module.exports = { cloud, routed, sleep }
