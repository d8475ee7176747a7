-- Precedes every script. ledger.py lists the keys.
-- Lua's numbers are doubles, so deal numbers stay in the plan's JSON and totals grow by HINCRBY.

local args = cjson.decode(ARGV[1])
local clock = redis.call('TIME') -- Redis's own, so that machines need not agree on the time
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local FLEET, METRICS, SPEEDS, STORAGE = 'caddie:fleet', 'caddie:metrics', 'caddie:speeds', 'caddie:storage'
-- Open shards, as OWNER:ID:START. A held one waits for its turn. A sent one has a slot: it is in the broker, or leased.
local HELD, SENT = 'caddie:shards:held', 'caddie:shards:sent'
local outbox = {} -- the shards that the caller must now send to Celery

local function load_job(id, of_any_owner)
  local key = 'caddie:job:' .. id
  local f = redis.call('HMGET', key, 'state', 'owner', 'format')
  if not f[1] or (not of_any_owner and args.owner and args.owner ~= f[2]) then return nil end
  return {id = id, key = key, open = key .. ':open', state = f[1], owner = f[2], ref = f[2] .. ':' .. id,
          format = tonumber(f[3]), known = tonumber(f[3]) <= args.format}
end

local function whole(value) return string.format('%d', value) end -- Some releases of Redis would write 1e+8.

local function number(job, field) return tonumber(redis.call('HGET', job.key, field)) end

local function is_active(job) return job and job.known and (job.state == 'queued' or job.state == 'running') end

local function keys_of(job)
  local keys = {job.key, job.open, job.key .. ':input', job.key .. ':results', job.key .. ':found',
                job.key .. ':earlier'}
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

local function growth(id, bytes) return bytes - (tonumber(redis.call('HGET', STORAGE, id)) or 0) end

-- The bytes needed and those that are free, if the job does not fit.
local function shortage(id, bytes)
  local free = args.budget - (tonumber(redis.call('HGET', FLEET, 'reserved')) or 0)
  return growth(id, bytes) > free and {growth(id, bytes), free}
end

local function reserve(id, bytes)
  redis.call('HINCRBY', FLEET, 'reserved', whole(growth(id, bytes)))
  if bytes > 0 then redis.call('HSET', STORAGE, id, bytes) else redis.call('HDEL', STORAGE, id) end
end

-- If the clock has stepped back, a running job's times go with it, so that its speed stays true.
local function follow_clock(job)
  local step = job.state == 'running' and now - number(job, 'progressed') or 0
  for _, field in ipairs(step < 0 and {'running_since', 'rate_since', 'mark_since', 'progressed'} or {}) do
    redis.call('HINCRBY', job.key, field, step)
  end
end

local function set_state(job, state, expires)
  -- A full Redis lets a script run whose first write frees memory, so cancelling always works.
  redis.call('ZREM', 'caddie:jobs:' .. job.state, job.ref)
  redis.call('ZADD', 'caddie:jobs:' .. state, expires or '+inf', job.ref)
  redis.call('HSET', job.key, 'state', state)
  job.state = state
end

local function shards_in(set, prefix, command)
  return redis.call(command or 'ZRANGEBYLEX', set, '[' .. prefix .. ':', '(' .. prefix .. ';')
end

local function leave_slots(job)
  for _, set in ipairs({HELD, SENT}) do shards_in(set, job.ref, 'ZREMRANGEBYLEX') end
end

local function finish(job, state, reason)
  local ran = job.state == 'running' and math.max(now, number(job, 'progressed')) - number(job, 'running_since') or 0
  local expires = now + number(job, 'retention')
  set_state(job, state, expires)
  leave_slots(job)
  redis.call('HINCRBY', job.key, 'ran', ran)
  redis.call('HSET', job.key, 'finished', now, 'expires', expires, 'error', reason or '')
  local unfilled = (number(job, 'growing_bytes') or 0) * (1 - number(job, 'done') / number(job, 'total'))
  unfilled = math.min(unfilled, number(job, 'room') or unfilled)
  redis.call('HSET', job.key, 'given_back', math.floor(unfilled))
  reserve(job.id, (number(job, 'bytes') or 0) - math.floor(unfilled))
  for _, key in ipairs(keys_of(job)) do redis.call('PEXPIREAT', key, expires) end
end

-- A job of an earlier format waits until it has been migrated.
local function is_workable(job) return is_active(job) and job.format == args.format end

-- A shard is known by the index of its first deal.
local function load_shard(job, start)
  local text = is_workable(job) and redis.call('HGET', job.open, whole(start))
  return text and cjson.decode(text)
end

local function save_shard(job, start, shard) redis.call('HSET', job.open, whole(start), cjson.encode(shard)) end

local function open_starts(job)
  local starts = redis.call('HKEYS', job.open)
  for i, start in ipairs(starts) do starts[i] = tonumber(start) end
  table.sort(starts)
  return starts
end

-- The zeros keep a job's shards in order.
local function shard_ref(job, start) return string.format('%s:%013d', job.ref, start) end

local function read_ref(ref)
  local owner, id, start = ref:match('^(.-):(.-):(%d+)$')
  return id, tonumber(start), owner
end

local function new_shard(deals) return {deals = deals, crashes = 0, lost_leases = 0} end

local function hold(job, start, shard)
  shard.waiting_since = shard.token == nil and shard.waiting_since or now
  shard.token, shard.deadline, shard.since, shard.missing_since = nil, nil, nil, nil
  save_shard(job, start, shard)
  redis.call('ZREM', SENT, shard_ref(job, start))
  redis.call('ZADD', HELD, 0, shard_ref(job, start))
end

local function retry(job, start, shard, cause)
  redis.call('HINCRBY', METRICS, 'retries:' .. cause, 1)
  hold(job, start, shard)
end

-- The job's messages in the broker, by shard. Celery writes a task's arguments into its header `argsrepr`.
local by_job
local function messages_of(job)
  if not by_job then
    by_job = {}
    for _, message in ipairs(redis.call('LRANGE', args.queue, 0, -1)) do
      local id, start = message:match([["argsrepr": ?".%d+, '(%x+)', (%d+)]])
      if id then
        by_job[id] = by_job[id] or {}
        by_job[id][start] = by_job[id][start] or {}
        table.insert(by_job[id][start], message)
      end
    end
  end
  return by_job[job.id] or {}
end

-- History is kept by periods, each under a key that expires.
local function period_key(period) return 'caddie:history:' .. whole(period) end

local function add_to_history(counts)
  local key = period_key(math.floor(now / args.history.period))
  for name, count in pairs(counts) do redis.call('HINCRBY', key, name, count) end
  local depth = redis.call('ZCARD', HELD) + redis.call('LLEN', args.queue)
  redis.call('HSET', key, 'queue_depth', math.max(depth, tonumber(redis.call('HGET', key, 'queue_depth')) or 0))
  redis.call('PEXPIRE', key, args.history.period * (args.history.periods + 2))
end

