-- Leases a shard. Returns nothing for a duplicate message, or for a job that has stopped.

local job = load_job(args.id)
local shard = load_shard(job, args.start)
if not shard or shard.token or not shard.since then return nil end

shard.token, shard.deadline, shard.since = args.token, now + args.lease, now
save_shard(job, args.start, shard)
follow_clock(job)
if job.state == 'queued' then
  local done = number(job, 'done')
  set_state(job, 'running')
  redis.call('HSET', job.key, 'running_since', now, 'progressed', now,
             'rate_since', now, 'rate_done', done, 'mark_since', now, 'mark_done', done)
end

-- A list's rows are stored in blocks, of which a shard may take a part or several.
local size, blocks = number(job, 'shard_size'), {}
if size then
  for index = math.floor(args.start / size), math.floor((args.start + shard.deals - 1) / size) do
    table.insert(blocks, redis.call('HGET', job.key .. ':input', index) or '')
  end
end
return {redis.call('HGET', job.key, 'plan'), shard.deals, table.concat(blocks), size and args.start % size or 0,
        redis.call('HGET', job.key, 'examples'), number(job, 'input_format') or job.format}
