-- A worker's heartbeat. At most once a second, it also mends whatever has been dropped, and lists the jobs
-- that must be migrated.

local WORKERS, LOCK_MILLISECONDS = 'caddie:workers', 1000

local lock = 'caddie:swept:' .. args.format -- Workers of two releases cannot mend each other's jobs.
local to_migrate = {}
local locked = redis.pcall('SET', lock, 1, 'NX', 'PX', LOCK_MILLISECONDS)
local is_full = locked and locked.err

-- The deletion lets the heartbeat into a full Redis, which would otherwise seem to have no workers.
redis.call('HDEL', WORKERS, args.worker)
redis.call('HSET', WORKERS, args.worker, cjson.encode({slots = args.slots, seen = now, kernel = args.kernel}))
if not locked and redis.call('PTTL', lock) > LOCK_MILLISECONDS then -- the clock has stepped back
  locked = redis.call('SET', lock, 1, 'PX', LOCK_MILLISECONDS)
end
if not locked and not args.joining then return {outbox, to_migrate} end

local function count_slots()
  local slots, workers = 0, redis.call('HGETALL', WORKERS)
  for i = 1, #workers, 2 do
    local worker = cjson.decode(workers[i + 1])
    if math.abs(now - worker.seen) > args.silence then
      redis.call('HDEL', WORKERS, workers[i])
    else
      slots = slots + worker.slots
    end
  end
  redis.call('HSET', FLEET, 'slots', slots)
  for _, worker in ipairs(redis.call('HKEYS', SPEEDS)) do
    if redis.call('HEXISTS', WORKERS, worker) == 0 then redis.call('HDEL', SPEEDS, worker) end
  end
end

local function forget_expired_jobs()
  for _, state in ipairs({'done', 'cancelled', 'failed'}) do
    for _, ref in ipairs(redis.call('ZRANGEBYSCORE', 'caddie:jobs:' .. state, 0, now, 'LIMIT', 0, 1000)) do
      redis.call('ZREM', 'caddie:jobs:' .. state, ref)
      redis.call('ZREM', 'caddie:jobs', ref)
      reserve(ref:match(':(.*)'), 0)
    end
  end
  -- A job whose keys were lost or deleted by hand must not hold its room for ever.
  for _, id in ipairs(redis.call('HRANDFIELD', STORAGE, 100)) do
    if redis.call('EXISTS', 'caddie:job:' .. id) == 0 then reserve(id, 0) end
  end
end

local function mend_lease(job, start, shard)
  if shard.deadline > now + args.lease then -- the clock has stepped back
    shard.deadline, shard.since = now + args.lease, now
    save_shard(job, start, shard)
  elseif shard.deadline <= now then
    shard.lost_leases = shard.lost_leases + 1
    if shard.lost_leases < args.most_lost_leases then return retry(job, start, shard, 'lease') end
    finish(job, 'failed', 'The shard from deal index ' .. start .. ' lost its worker ' .. shard.lost_leases .. ' times.')
  end
end

-- A message is out of the queue for a moment on its way in and on its way to a lease. One that stays out is lost.
local function mend_message(job, start, shard)
  local is_missing = shard.since and not messages_of(job)[tostring(start)]
  local missing_since = is_missing and math.min(shard.missing_since or now, now) or nil
  if missing_since and now - missing_since >= args.patience then
    retry(job, start, shard, 'message')
  elseif missing_since ~= shard.missing_since or shard.waiting_since > now then
    shard.missing_since, shard.waiting_since = missing_since, math.min(shard.waiting_since, now)
    save_shard(job, start, shard)
  end
end

-- A job that is deleted by hand, or by an API that is not yet upgraded, does not give up its slots.
local function free_lost_slots()
  for _, ref in ipairs(redis.call('ZRANGE', SENT, 0, -1)) do
    local id, start = read_ref(ref)
    if not load_shard(load_job(id), start) then redis.call('ZREM', SENT, ref) end
  end
end

count_slots()
forget_expired_jobs()
if is_full then return {outbox, to_migrate} end -- nothing could be sent

for _, ref in ipairs(active_refs()) do
  local job = load_job(ref:match(':(.*)'))
  for _, start in ipairs(is_active(job) and open_starts(job) or {}) do
    local shard = load_shard(job, start)
    if shard then (shard.token and mend_lease or mend_message)(job, start, shard) end
  end
  if is_active(job) and not is_workable(job) then table.insert(to_migrate, job.id) end
end
free_lost_slots()
dispatch(64)
add_to_history({})
return {outbox, to_migrate}
