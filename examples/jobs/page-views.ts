import { defineJob, long, none, type Reducer } from 'logfold';

const sum: Reducer<null, number> = (_key, counts, job) => {
  let total = 0;
  for (const count of counts) total += count;
  job.emit(null, total);
};

/** One number, as `logfold pageviews` prints it. With no key, all values meet in one call of `reduce`. */
export default defineJob({
  format: 'access',
  key: none,
  value: long,
  map(request, job) {
    if (request.page_view) job.emit(null, 1);
  },
  combine: sum,
  reduce: sum,
});
