-- A worker's heartbeat. At most once a second, it also mends whatever has been dropped.

redis.call('HSET', 'caddie:workers', args.worker, cjson.encode({slots = args.slots, seen = now}))
-- An older worker cannot mend a newer job, so its turn must not count as ours.
local lock = of_format('caddie:swept', args.formats[#args.formats])
if not redis.call('SET', lock, 1, 'NX', 'PX', 1000) and not args.joining then return outbox end

local slots, workers = 0, redis.call('HGETALL', 'caddie:workers')
for i = 1, #workers, 2 do
  local worker = cjson.decode(workers[i + 1])
  if now - worker.seen > args.silence then
    redis.call('HDEL', 'caddie:workers', workers[i])
  else
    slots = slots + worker.slots
  end
end
redis.call('HSET', FLEET, 'slots', slots)

local last_begun, queue_empty = {}, {}
for i, format in ipairs(args.formats) do
  last_begun[format] = tonumber(redis.call('HGET', FLEET, of_format('begun', format))) or 0
  queue_empty[format] = redis.call('LLEN', args.queues[i]) == 0
end

local function mend(job, index, shard)
  if shard.token then
    if shard.deadline > now then return end
    shard.lost_leases = shard.lost_leases + 1
    if shard.lost_leases < args.most_lost_leases then return retry(job, index, shard, 'lease') end
    finish(job, 'failed', 'Shard ' .. index .. ' lost its worker ' .. shard.lost_leases .. ' times.')
  elseif now - shard.sent > args.patience and (queue_empty[job.format] or shard.order < last_begun[job.format]) then
    -- The queue is first in, first out: a message that was overtaken, or is not in it, is gone.
    retry(job, index, shard, 'message')
  end
end

for _, ref in ipairs(active_refs()) do
  local job = load_job(ref:match(':(.*)'))
  local shards = is_active(job) and redis.call('HGETALL', job.open) or {}
  for i = 1, #shards, 2 do
    if is_active(job) then mend(job, shards[i], cjson.decode(shards[i + 1])) end
  end
  if is_active(job) then open_shards(job, 64) end
end

for _, state in ipairs({'done', 'cancelled', 'failed'}) do
  for _, ref in ipairs(redis.call('ZRANGEBYSCORE', 'caddie:jobs:' .. state, 0, now, 'LIMIT', 0, 1000)) do
    redis.call('ZREM', 'caddie:jobs:' .. state, ref)
    redis.call('ZREM', 'caddie:jobs', ref)
  end
end
return outbox
