"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// server/index.ts
var index_exports = {};
__export(index_exports, {
  BusinessError: () => BusinessError,
  atMostOnce: () => atMostOnce,
  exactlyOnce: () => exactlyOnce,
  sweepReceipts: () => sweepReceipts
});
module.exports = __toCommonJS(index_exports);

// server/business-error.ts
var BRAND = /* @__PURE__ */ Symbol.for("wx-db-service.BusinessError");
var BusinessError = class extends Error {
  name = "BusinessError";
  /** Reaches the client as `businessCode`. */
  code;
  constructor(code, message = String(code)) {
    super(message);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }
};
function isBusinessError(error) {
  const candidate = Object(error);
  return BRAND in candidate || candidate.name === "BusinessError";
}

// server/values.ts
var isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
function snapshot(value) {
  if (Array.isArray(value)) return value.map(snapshot);
  if (value instanceof Date) return new Date(value);
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)]));
}
var MAX_MESSAGE_LENGTH = 1e3;
function messageOf(error) {
  const message = isObject(error) ? error.message ?? error.errMsg : String(error);
  return typeof message === "string" ? message.slice(0, MAX_MESSAGE_LENGTH) : "no message";
}

// server/db-failure.ts
var COLLECTION_NOT_EXIST = -502005;
var PLATFORM_FAILURES = [-501001, -501002, -501003, -501004];
function kindOf(error) {
  const { errCode, code } = Object(error);
  if (code === "DATABASE_TRANSACTION_CONFLICT") return "conflict";
  if (errCode === COLLECTION_NOT_EXIST) return "no-collection";
  const text = messageOf(error);
  if (errCode === -1 || /E11000|duplicate ?(key|write)/i.test(text)) return "refused";
  if (!errCode && !code) return "refused";
  if (/Transaction ?(Conflict|Busy)|WriteConflict/.test(text)) return "conflict";
  if (PLATFORM_FAILURES.includes(errCode) || /TransactionNotExist|FailedOperation\.Timeout/.test(text)) return "lost";
  return "refused";
}
var isTransient = (error) => ["conflict", "lost"].includes(kindOf(error));
var DbFailure = class extends Error {
  kind;
  constructor(step, cause) {
    super(`wx-db-service could not ${step}: ${messageOf(cause)}`);
    this.kind = kindOf(cause);
  }
};
function own(step, request) {
  return request.catch((error) => {
    throw new DbFailure(step, error);
  });
}
var failedWith = (error, kind) => error instanceof DbFailure && error.kind === kind;

// server/invocation.ts
var MINI_PROGRAM_SOURCES = ["wx_client", "wx_devtools"];
function callerOf(cloud, context) {
  const own2 = ownVariables(context);
  const wx = cloud.getWXContext();
  if (!MINI_PROGRAM_SOURCES.includes(own2.TCB_SOURCE ?? wx.SOURCE)) return {};
  const read = (name) => {
    if (own2.WX_OPENID || own2.WX_FROM_OPENID) return own2[`WX_${name}`];
    return typeof wx[name] === "number" ? process.env[`WX_${name}`] : wx[name];
  };
  const guest = read("FROM_OPENID");
  return guest ? { appid: read("FROM_APPID"), openid: guest } : { openid: read("OPENID") || void 0 };
}
function ownVariables(context) {
  try {
    return Object(JSON.parse(context.environment));
  } catch {
    return {};
  }
}
function functionNameOf(context) {
  return isObject(context) && context.function_name || process.env.SCF_FUNCTIONNAME;
}
function timeLeft(context) {
  const { getRemainingTimeInMillis: remaining, time_limit_in_ms: limit } = Object(context);
  const left = Number(typeof remaining === "function" ? remaining.call(context) : limit);
  return Number.isFinite(left) ? left : void 0;
}
var DEFAULT_TIME_LIMIT = 3e3;
var spareTime = (context) => (timeLeft(context) ?? DEFAULT_TIME_LIMIT) / 2;

// server/misuse.ts
var misuse = (advice) => new TypeError(`wx-db-service: ${advice}`);

// server/options.ts
var OPTION_TYPES = { key: "function", scope: "string" };
function checkArguments(cloud, handler, options) {
  checkCloud(cloud);
  if (typeof handler !== "function") throw misuse("the second argument must be the handler.");
  for (const [name, value] of Object.entries(options))
    if (value !== void 0 && typeof value !== OPTION_TYPES[name])
      throw misuse(`bad option "${name}". The options are key (a function) and scope (a string).`);
}
function checkCloud(cloud) {
  if (!isObject(cloud) || !cloud.getWXContext) throw misuse("the first argument must be require('wx-server-sdk').");
}

// server/verdict.ts
var MAX_RESULT_BYTES = 1e6;
function resultVerdict(result, outcomeIfTooLarge) {
  const text = JSON.stringify({ status: "done", result });
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_RESULT_BYTES) return JSON.parse(text);
  const message = `The result is ${bytes} bytes as JSON, and the limit is ${MAX_RESULT_BYTES}. Return an id instead.`;
  return { status: "failed", code: "TOO_LARGE", outcome: outcomeIfTooLarge, message };
}
function errorVerdict(error, outcome) {
  const message = messageOf(error);
  if (!isBusinessError(error)) return { status: "failed", code: "FUNCTION_ERROR", outcome, message };
  const businessCode = typeof error.code === "number" ? error.code : messageOf(error.code);
  return { status: "failed", code: "BUSINESS", outcome, message, businessCode };
}
var INTERRUPTED = {
  status: "failed",
  code: "INTERRUPTED",
  outcome: "unknown",
  message: "The handler recorded no answer within its time limit, and will not run again."
};

// miniprogram/db-service/wire.ts
var FIELD = "__dbs";
var WIRE_VERSION = 1;
var MAX_TOKEN_LENGTH = 256;
function canonical(value) {
  if (!value || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  let text = "{";
  for (const key of Object.keys(value).sort())
    text += `${JSON.stringify(key)}:${canonical(value[key])},`;
  return text + "}";
}

// server/intent.ts
var import_node_crypto = require("node:crypto");
var digest = (text) => (0, import_node_crypto.createHash)("sha256").update(text).digest("hex");
function takeTicket(received) {
  if (!isObject(received)) return { event: received };
  const { [FIELD]: ticket, ...event } = received;
  return { event, ticket };
}
var isName = (value) => typeof value === "string" && value.length <= MAX_TOKEN_LENGTH;
function isTicket(ticket) {
  if (!isObject(ticket)) return false;
  if (typeof ticket.v === "number" && ticket.v > WIRE_VERSION)
    throw misuse(`the client speaks version ${ticket.v}. Deploy this function with its release.`);
  return ticket.v === WIRE_VERSION && isName(ticket.token) && ticket.token !== "" && isName(ticket.call);
}
function keyToken(key) {
  if (key === void 0 || key === null) return void 0;
  if (typeof key === "string" && key) return key;
  if (Number.isSafeInteger(key)) return `${key}`;
  throw misuse("options.key must return a non-empty string, a safe integer or nothing.");
}
function fingerprint(event) {
  const { tcbContext, userInfo = {}, ...data } = JSON.parse(JSON.stringify(event));
  for (const [name, value] of Object.entries(data)) if (isOpenData(value)) data[name] = { cloudID: value.cloudID };
  const { appId, openId, ...profile } = isObject(userInfo) ? userInfo : { userInfo };
  return digest(canonical([data, profile]));
}
function isOpenData(value) {
  return isObject(value) && typeof value.cloudID === "string" && Object.keys(value).every((key) => ["cloudID", "data", "errCode", "errMsg"].includes(key));
}

// server/receipt.ts
var import_node_crypto2 = require("node:crypto");
var import_promises = require("node:timers/promises");
var COLLECTION = "db_service_receipts";
var FORMAT_VERSION = 1;
var RETENTION = 7 * 24 * 36e5;
var TRIES = 3;
var PAUSE = 50;
var final = (verdict) => ({ state: "final", verdict: JSON.stringify(verdict) });
async function find(query) {
  try {
    return (await query.get()).data;
  } catch (error) {
    if (kindOf(error) === "no-collection") return [];
    throw new DbFailure("read receipts", error);
  }
}
async function insist(step, request) {
  for (let tries = 1; tries < TRIES; tries++) {
    try {
      return await request();
    } catch {
      await (0, import_promises.setTimeout)(PAUSE * tries);
    }
  }
  return own(step, request());
}
var Receipt = class {
  #owner = (0, import_node_crypto2.randomUUID)();
  #db;
  #id;
  #sender;
  constructor(db, id, sender) {
    this.#db = db;
    this.#id = id;
    this.#sender = sender;
  }
  /** What the stored receipt says to this send, or nothing if none is stored. */
  async lookUp() {
    const stored = await this.#read();
    return stored && this.#answerFrom(stored);
  }
  /** Adds the verdict to a transaction. Fails if any send has stored this receipt, or is storing it. */
  addTo(transaction, verdict) {
    return this.#insert(transaction, final(verdict));
  }
  /** Takes the sole right to run the handler and returns nothing, or returns the answer of the send that has it. */
  async claim(lease) {
    try {
      await this.#insert(this.#db, { state: "running", leaseEndsAt: new Date(Date.now() + lease) });
    } catch (error) {
      const stored = await this.#read();
      if (!stored) throw error;
      if (stored.owner !== this.#owner || stored.state === "final") return this.#answerFrom(stored);
    }
  }
  /** Ends this send's claim. The verdict exists nowhere else, so a failed write is tried again. */
  async record(verdict) {
    if (await insist("record the answer", () => this.#finish(this.#owner, verdict))) return verdict;
    return await this.lookUp() ?? { status: "unavailable", message: "The claim has been removed." };
  }
  /** A racer may create it first, and that error's text is undocumented, so success is judged by a read. */
  async createCollection() {
    await insist(
      `create the collection ${COLLECTION}`,
      () => this.#db.createCollection(COLLECTION).catch(async (error) => {
        const [probe] = await Promise.allSettled([this.#where({}).get()]);
        if (probe.status === "rejected") throw error;
      })
    );
  }
  async #answerFrom(stored) {
    if (stored.state === "running") {
      const lapsed = Date.now() > stored.leaseEndsAt.getTime();
      const ended = lapsed && await own("end a claim", this.#finish(stored.owner, INTERRUPTED));
      return ended ? this.#answerFrom({ ...stored, ...final(INTERRUPTED) }) : { status: "pending" };
    }
    const verdict = JSON.parse(stored.verdict);
    if (stored.owner === this.#owner || stored.call === void 0) return verdict;
    return { ...verdict, replay: { call: stored.call, sameData: stored.fingerprint === this.#sender.fingerprint } };
  }
  async #read() {
    const [stored] = await find(this.#where({}));
    if (stored == null ? void 0 : stored._openid) throw new DbFailure(`trust receipt ${this.#id}`, "a client wrote it");
    if (stored && stored.v !== FORMAT_VERSION)
      throw new DbFailure(`read receipt ${this.#id}`, `its format is version ${stored.v}`);
    return stored;
  }
  #insert(into, progress) {
    const expiresAt = new Date(Date.now() + RETENTION);
    const data = {
      _id: this.#id,
      v: FORMAT_VERSION,
      owner: this.#owner,
      ...this.#sender,
      ...progress,
      expiresAt
    };
    return own("store the receipt", into.collection(COLLECTION).add({ data }));
  }
  /** Compare and set. The SDK drops `undefined` from a condition, so every value in this one is a string. */
  async #finish(owner, verdict) {
    const { stats } = await this.#where({ owner, state: "running" }).update({ data: final(verdict) });
    return stats.updated === 1;
  }
  #where(condition) {
    return this.#db.collection(COLLECTION).where({ _id: this.#id, ...condition });
  }
};

// server/sdk.ts
var openDatabase = (cloud) => cloud.database();

// server/wrap.ts
var MALFORMED = {
  status: "failed",
  code: "INVALID",
  outcome: "not-applied",
  message: `${FIELD} is reserved for a ticket, whose token is text of 1 to ${MAX_TOKEN_LENGTH} characters.`
};
function wrap(cloud, options, mode) {
  async function serve(event, context, ticket) {
    var _a;
    const { appid, openid } = callerOf(cloud, context);
    const token = ticket ? ticket.token : keyToken((_a = options.key) == null ? void 0 : _a.call(options, event));
    const call = { event, context, openid, token };
    if (token === void 0) return mode.runPlain(call);
    const scope = [appid, openid, functionNameOf(context), options.scope, ticket ? "token" : "key"];
    const sender = ticket ? { call: ticket.call, fingerprint: fingerprint(event) } : {};
    const receipt = new Receipt(openDatabase(cloud), digest(JSON.stringify([...scope, token])), sender);
    const settle = async () => (ticket == null ? void 0 : ticket.resend) && await receipt.lookUp() || mode.run(call, receipt);
    const answer = await settle().catch(unavailable);
    return ticket ? marked(answer) : plain(answer);
  }
  return async (received, context) => {
    const { event, ticket } = takeTicket(received);
    return ticket === void 0 || isTicket(ticket) ? await serve(event, context, ticket) : marked(MALFORMED);
  };
}
function unavailable(error) {
  if (!(error instanceof DbFailure)) throw error;
  console.error(error.message);
  return { status: "unavailable", message: error.message };
}
var marked = (answer) => ({ [FIELD]: WIRE_VERSION, ...answer });
function plain(answer) {
  if (answer.status === "done") return answer.result;
  if (answer.status === "pending") throw new Error("wx-db-service: another call is in the way. Call again.");
  if (answer.status === "unavailable") throw new Error(answer.message);
  if (answer.code === "BUSINESS") throw new BusinessError(answer.businessCode, answer.message);
  throw new Error(`wx-db-service: ${answer.code}, outcome ${answer.outcome}. ${answer.message}`);
}

// server/at-most-once.ts
var LONGEST_TIME_LIMIT = 6e4;
function atMostOnce(cloud, handler, options = {}) {
  checkArguments(cloud, handler, options);
  const runPlain = ({ event, context }) => new Promise((resolve, reject) => {
    const returned = handler(event, context, (error, result) => error ? reject(error) : resolve(result));
    if (returned !== void 0 || handler.length < 3) resolve(returned);
  });
  return wrap(cloud, options, {
    runPlain,
    async run(call, receipt) {
      const lease = timeLeft(call.context) ?? LONGEST_TIME_LIMIT;
      const taken = await receipt.claim(lease).catch(async (error) => {
        if (!failedWith(error, "no-collection")) throw error;
        await receipt.createCollection();
        return receipt.claim(lease);
      });
      return taken ?? receipt.record(await verdictOf(() => runPlain(call)));
    }
  });
}
async function verdictOf(run) {
  let returned = false;
  try {
    const result = await run();
    returned = true;
    return resultVerdict(result, "applied");
  } catch (error) {
    if (!isBusinessError(error)) console.error(error);
    return errorVerdict(error, returned ? "applied" : "unknown");
  }
}

// server/exactly-once.ts
var import_promises3 = require("node:timers/promises");

// server/guard.ts
var import_promises2 = require("node:timers/promises");
var QUERY_METHODS = ["where", "get", "update", "remove", "count", "orderBy", "limit", "skip", "field", "aggregate"];
var DATABASE_METHODS = ["runTransaction", "startTransaction", "createCollection"];
var Guard = class {
  db;
  /** The first error after which the transaction must not commit, whether or not the handler caught it. */
  failure;
  wrote = false;
  #closed = false;
  #queue = Promise.resolve();
  constructor(database, transaction) {
    this.db = {
      ...this.#refusing(DATABASE_METHODS),
      collection: (name) => this.#collection(transaction.collection(name)),
      command: database.command,
      serverDate: database.serverDate,
      RegExp: database.RegExp,
      Geo: database.Geo
    };
  }
  /** Waits for the operations that the handler did not await, and for those that they lead to. */
  async close() {
    for (let last; last !== this.#queue; await (0, import_promises2.setImmediate)()) await (last = this.#queue);
    this.#closed = true;
  }
  #collection(collection) {
    return {
      ...this.#refusing(QUERY_METHODS),
      doc: (id) => this.#document(this.#checked(() => collection.doc(id))),
      add: this.#writing((options) => collection.add(options))
    };
  }
  #document(document) {
    return {
      field: (fields) => this.#document(document.field(fields)),
      get: () => this.#enqueue(false, () => document.get()),
      set: this.#writing((options) => document.set(options)),
      update: this.#writing((options) => document.update(options)),
      remove: () => this.#enqueue(true, () => document.remove())
    };
  }
  /** The SDK reads a write's data at once. Ours waits its turn, so it is copied before the handler can change it. */
  #writing(send) {
    return (options) => {
      const copy = this.#checked(() => snapshot(options));
      return this.#enqueue(true, () => send(copy));
    };
  }
  /** One at a time, since the database answers parallel operations with TransactionBusy. */
  #enqueue(writes, send) {
    const result = this.#queue.then(async () => {
      if (this.#closed) {
        const error = misuse("db was used after its handler ended. Await every operation.");
        console.error(error);
        throw error;
      }
      if (this.failure) throw this.failure;
      this.wrote ||= writes;
      try {
        return await send();
      } catch (error) {
        if (writes || isTransient(error)) this.failure ??= error;
        throw error;
      }
    });
    this.#queue = result.catch(() => {
    });
    return result;
  }
  /** A mistake that throws before its operation is queued is a failed operation too. */
  #checked(step) {
    try {
      return step();
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }
  #refusing(methods) {
    const refuse = (method) => () => this.#checked(() => {
      throw misuse(`${method}() would escape the transaction. Use doc(id) or add(); find ids with cloud.database().`);
    });
    return Object.fromEntries(methods.map((method) => [method, refuse(method)]));
  }
};

// server/transact.ts
async function transact(database, work, receipt) {
  const start = () => own("start a transaction", database.startTransaction());
  let transaction = await start();
  try {
    const guard = new Guard(database, transaction);
    const verdict = await judge(guard, work, receipt !== void 0);
    if (verdict.status === "failed" && (guard.wrote || guard.failure)) {
      await abandon(transaction);
      if (!receipt) return verdict;
      transaction = await start();
    }
    if (receipt && verdict.status === "done" && !guard.wrote) console.warn("exactlyOnce: no write used the db it gave");
    await (receipt == null ? void 0 : receipt.addTo(transaction, verdict));
    await own("confirm the commit", transaction.commit());
    return verdict;
  } catch (error) {
    await abandon(transaction);
    throw error;
  }
}
var abandon = (transaction) => transaction.rollback().catch(() => {
});
async function judge(guard, work, recordsRefusals) {
  const [ending] = await Promise.allSettled([new Promise((resolve) => resolve(work(guard.db)))]);
  await guard.close();
  const thrown = ending.status === "rejected" ? ending.reason : void 0;
  if (isTransient(guard.failure)) throw new DbFailure("run the handler", guard.failure);
  if (ending.status === "fulfilled") {
    if (guard.failure) throw guard.failure;
    return resultVerdict(ending.value, "not-applied");
  }
  if (isBusinessError(thrown)) {
    if (recordsRefusals) return errorVerdict(thrown, "not-applied");
  } else if (isTransient(thrown)) throw new DbFailure("run the handler", thrown);
  throw thrown;
}

// server/exactly-once.ts
var MAX_RETRY_TIME = 2e3;
var MIN_PAUSE_RANGE = 20;
var MAX_PAUSE_RANGE = 1e3;
function exactlyOnce(cloud, handler, options = {}) {
  checkArguments(cloud, handler, options);
  async function run({ event, context, openid, token }, receipt) {
    const database = openDatabase(cloud);
    const work = (db) => handler(snapshot(event), { db, openid, token, context });
    const giveUpAt = Date.now() + Math.min(spareTime(context), MAX_RETRY_TIME);
    for (let tries = 1, created = false; ; tries++) {
      const began = Date.now();
      try {
        return await transact(database, work, receipt);
      } catch (error) {
        if (receipt && !created && failedWith(error, "no-collection")) {
          await receipt.createCollection();
          created = true;
          continue;
        }
        const conflict = failedWith(error, "conflict");
        const pause = conflict ? pauseAfter(tries, Date.now() - began, giveUpAt - Date.now()) : void 0;
        if (pause) await (0, import_promises3.setTimeout)(pause);
        const stored = await (receipt == null ? void 0 : receipt.lookUp());
        if (stored) return stored;
        if (!conflict) throw error;
        if (pause === void 0) return { status: "pending" };
      }
    }
  }
  return wrap(cloud, options, { run, runPlain: async (call) => plain(await run(call)) });
}
function pauseAfter(tries, took, timeLeft2) {
  const range = Math.min(Math.max(took, MIN_PAUSE_RANGE) * 2 ** (tries - 1), MAX_PAUSE_RANGE);
  const pause = Math.random() * range;
  return pause + took < timeLeft2 ? pause : void 0;
}

// server/sweep.ts
var BATCH_SIZE = 1e3;
async function sweepReceipts(cloud, context) {
  var _a;
  checkCloud(cloud);
  const database = openDatabase(cloud);
  const { command } = database;
  const now = /* @__PURE__ */ new Date();
  const stopAt = now.getTime() + spareTime(context);
  const expired = (_id) => database.collection(COLLECTION).where({ _id, expiresAt: command.lt(now) });
  let cursor = "";
  let removed = 0;
  do {
    const next = expired(command.gt(cursor)).orderBy("_id", "asc").field({ _id: true }).limit(BATCH_SIZE);
    const batch = await find(next);
    const last = (_a = batch[batch.length - 1]) == null ? void 0 : _a._id;
    if (last === void 0) return { removed, done: true };
    const { stats } = await own("remove receipts", expired(command.gt(cursor).and(command.lte(last))).remove());
    removed += stats.removed;
    if (batch.length < BATCH_SIZE) return { removed, done: true };
    cursor = last;
  } while (Date.now() < stopAt);
  return { removed, done: false };
}
// Annotate the CommonJS export names for ESM import in node:
0 && (module.exports = {
  BusinessError,
  atMostOnce,
  exactlyOnce,
  sweepReceipts
});
