-- Brings an active job of an earlier format to this one. From then on, no worker of an earlier release touches it.

local job = load_job(args.id)
if not is_active(job) or is_workable(job) or number(job, 'done') ~= args.done then return outbox end

-- Earlier formats cut a job into shards of one size, and numbered them.
local size, total, unsolved = number(job, 'shard_size'), number(job, 'total'), {}
for _, index in ipairs(open_starts(job)) do unsolved[index * size] = math.min(size, total - index * size) end
local opened = number(job, 'opened') * size
unsolved[opened] = opened < total and total - opened or nil
redis.call('UNLINK', job.open)

local results = job.key .. ':results'
if args.restarts then
  redis.call('UNLINK', results, job.key .. ':found')
  for _, field in ipairs(redis.call('HKEYS', job.key)) do
    if field:find('^tally:') or field == 'examples' then redis.call('HDEL', job.key, field) end
  end
  redis.call('HSET', job.key, 'done', 0, 'examined', 0, 'ran', 0, 'found', 0, 'counted', 0)
  set_state(job, 'queued')
  unsolved = {[0] = total}
elseif redis.call('EXISTS', results) == 1 then
  redis.call('RENAME', results, job.key .. ':earlier')
  redis.call('HSET', job.key, 'earlier_format', job.format)
end
for _, field in ipairs(redis.call('HKEYS', job.key)) do -- No earlier format has today's players.
  if field:find('^tally:simulated_') then redis.call('HDEL', job.key, field) end
end
redis.call('UNLINK', args.queue .. '-' .. job.format) -- Formats 2 and 3 had queues of their own.
redis.call('HSET', job.key, 'format', args.format, 'input_format', job.format, 'plan', args.plan, 'notices', args.notices)
redis.call('HSET', job.key, 'most_deals', size, 'room',
           whole((number(job, 'growing_bytes') or 0) * (1 - number(job, 'done') / total)))
redis.call('HDEL', job.key, 'opened', 'shards')
job.format = args.format

for start, deals in pairs(unsolved) do hold(job, start, new_shard(deals)) end
return dispatch(8)
