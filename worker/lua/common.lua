-- Precedes every script. docs/architecture.md describes the keys.
-- Lua's numbers are doubles, so deal numbers stay in the plan's JSON and totals grow by HINCRBY.

local args = cjson.decode(ARGV[1])
local clock = redis.call('TIME') -- Redis's own, so that machines need not agree on the time
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local FLEET, METRICS = 'caddie:fleet', 'caddie:metrics'
local outbox = {} -- the shards that the caller must now send to Celery

local known_formats = {}
for _, format in ipairs(args.formats) do known_formats[format] = true end

-- Each format has its own queue, and so its own order of messages. Format 1 keeps the names that it began with.
local function of_format(name, format) return format == 1 and name or name .. ':' .. format end

local function load_job(id)
  local key = 'caddie:job:' .. id
  local f = redis.call('HMGET', key, 'state', 'owner', 'format')
  if not f[1] or (args.owner and args.owner ~= f[2]) then return nil end
  return {id = id, key = key, open = key .. ':open', state = f[1], owner = f[2], ref = f[2] .. ':' .. id,
          format = tonumber(f[3]), known = known_formats[tonumber(f[3])]}
end

local function number(job, field) return tonumber(redis.call('HGET', job.key, field)) end

local function is_active(job) return job and job.known and (job.state == 'queued' or job.state == 'running') end

local function keys_of(job)
  local keys = {job.key, job.open, job.key .. ':input', job.key .. ':results', job.key .. ':found'}
  table.insert(keys, redis.call('HGET', job.key, 'idempotency_key') or nil)
  return keys
end

local function active_refs()
  local refs = redis.call('ZRANGE', 'caddie:jobs:running', 0, -1)
  for _, ref in ipairs(redis.call('ZRANGE', 'caddie:jobs:queued', 0, -1)) do table.insert(refs, ref) end
  return refs
end

local function has_room(owner)
  local active = 0
  for _, ref in ipairs(active_refs()) do
    if ref:sub(1, #owner + 1) == owner .. ':' then active = active + 1 end
  end
  return active < args.max_active
end

local function set_state(job, state, expires)
  -- A full Redis lets a script run whose first write frees memory, so cancelling always works.
  redis.call('ZREM', 'caddie:jobs:' .. job.state, job.ref)
  redis.call('ZADD', 'caddie:jobs:' .. state, expires or '+inf', job.ref)
  redis.call('HSET', job.key, 'state', state)
  job.state = state
end

local function finish(job, state, reason)
  local ran = job.state == 'running' and now - number(job, 'running_since') or 0
  local expires = now + number(job, 'retention')
  set_state(job, state, expires)
  redis.call('HINCRBY', job.key, 'ran', ran)
  redis.call('HSET', job.key, 'finished', now, 'expires', expires, 'error', reason or '')
  for _, key in ipairs(keys_of(job)) do redis.call('PEXPIREAT', key, expires) end
end

local function load_shard(job, index)
  local text = is_active(job) and redis.call('HGET', job.open, index)
  return text and cjson.decode(text)
end

local function save_shard(job, index, shard) redis.call('HSET', job.open, index, cjson.encode(shard)) end

local function send(job, index, shard)
  shard.waiting_since = shard.token == nil and shard.waiting_since or now
  shard.token, shard.deadline = nil, nil
  shard.sent, shard.order = now, redis.call('HINCRBY', FLEET, of_format('sent', job.format), 1)
  save_shard(job, index, shard)
  table.insert(outbox, {job.format, job.id, tonumber(index)})
end

local function retry(job, index, shard, cause)
  redis.call('HINCRBY', METRICS, 'retries:' .. cause, 1)
  send(job, index, shard)
end

-- Together, jobs keep about two shards open for each worker slot. That bounds the broker, and a new job
-- waits behind no more than that. Few open at once, so that submitting stays quick on a large fleet.
local function open_shards(job, most)
  local jobs = redis.call('ZCARD', 'caddie:jobs:queued') + redis.call('ZCARD', 'caddie:jobs:running')
  local window = math.max(2, math.ceil(2 * (tonumber(redis.call('HGET', FLEET, 'slots')) or 0) / jobs))
  local first = number(job, 'opened')
  local count = math.min(most, window - redis.call('HLEN', job.open), number(job, 'shards') - first)
  for index = first, first + count - 1 do send(job, index, {crashes = 0, lost_leases = 0}) end
  if count > 0 then redis.call('HINCRBY', job.key, 'opened', count) end
end

