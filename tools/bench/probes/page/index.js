/* global Page */
const { requestBehavior } = require('wx-db-service')

Page({ behaviors: [requestBehavior()] })
