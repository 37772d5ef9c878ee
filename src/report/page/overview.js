// The headline: did everything pass, and how fast?

const caseNoun = solutions.length > 1 ? "verdict" : "case";

function describeChecks() {
  const { answers, comparison, tolerance, checker, protocol, problem, outputs } = run.checked ?? {};
  if (!answers) return "";
  return run.checked.package ?? joined(
    checker ? `checked by ${checker} (${protocol})`
      : comparison === "problem" ? `held against ${problem ?? "each problem"}'s own solver`
      : `compared by ${comparison}`,
    tolerance !== undefined && `tolerance ${tolerance}`,
    outputs && "stored outputs too",
    expect.length && `expecting ${expect.join(" or ")}`);
}

function describeRun() {
  const { cpu, threads, kernel, gzip } = run.machine;
  return printable(joined(
    run.label, moment(run.started),
    run.sets && (run.sets.length > 3 ? counted(run.sets.length, "set") : run.sets.join(", ")),
    run.shard && `shard ${run.shard.index} of ${run.shard.count}`,
    run.parts && `merged from ${counted(run.parts.length, run.parts[0].shard ? "shard" : "run")}`,
    run.repeat && `medians of ${counted(run.repeat, "timing")}`,
    describeChecks(),
    run.checked?.sandbox && `sandbox: ${run.checked.sandbox}`,
    run.machine.host, cpu, counted(threads, "thread"), `${kernel} kernel`, gzip, `gridbatch ${run.version}`));
}

// What the bar must show beside the cases: the shards that are not here, and that a run failed.
function otherSegments() {
  const shards = (run.parts?.[0] ?? run).shard?.count ?? 1;
  const present = run.parts?.length ?? 1;
  const absent = Math.max(shards - present, 0);
  const weight = (Math.max(cases.length, 1) * absent) / present;
  if (absent && run.reasons.some(({ kind }) => kind === "missing-shard"))
    return [{ tone: "bad absent", verdict: `${counted(absent, "shard")} missing`, weight }];
  return [
    !run.passed && !cases.some((item) => item.tone === "bad") &&
      { tone: "bad", verdict: `${counted(run.reasons.length, "reason")} to fail`, weight: Math.max(cases.length, 1) / 4 },
    absent && { tone: "idle absent", verdict: `${counted(absent, "other shard")}, not in this report`, weight },
  ].filter(Boolean);
}

function drawStatuses() {
  const counts = [...groupBy(cases, (item) => item.verdict)]
    .map(([verdict, items]) => ({ verdict, tone: items[0].tone, weight: items.length }));
  const byVerdict = ["good", "foreseen", "bad", "idle"].flatMap((tone) => counts.filter((count) => count.tone === tone));
  const others = otherSegments();
  const having = (flag) => cases.filter((item) => item[flag]).length;
  const extras = joined(
    having("reused") && `${whole(having("reused"))} reused`,
    having("updated") && `${counted(having("updated"), "expected file")} updated`,
    run.summary.left_out && `${counted(run.summary.left_out, "other file")} left out`);
  byId("statuses").append(
    element("div", { class: "bar" }, [...byVerdict, ...others].map(({ tone, weight }) =>
      element("span", { class: tone, style: `flex-grow: ${weight * 1000}` }))),
    element("div", { class: "key" }, byVerdict.map(({ verdict, tone, weight }) =>
      button(`${whole(weight)} ${verdict}`, () => showVerdict(verdict), { class: `badge ${tone}`, title: "Show only these" })),
    others.map(badge), muted(extras)));
}

function drawFigures() {
  const { summary } = run;
  const slowest = timedCases.reduce((most, item) => (item.total_ns > most.total_ns ? item : most), timedCases[0]);
  const caseRate = `${amount(run.cases_per_second)} cases/s`;
  const figures = [
    ["Wall time", duration(summary.wall_ns), `${duration(summary.cpu_ns)} of CPU`],
    run.cells_per_second ? ["Cells per second", amount(run.cells_per_second), caseRate]
      : ["Cases per second", amount(run.cases_per_second), `${whole(timedCases.length)} timed`],
    slowest && ["Median case", duration(summary.p50_ns), `p95 ${duration(summary.p95_ns)}`, `p99 ${duration(summary.p99_ns)}`],
    slowest && ["Slowest case", duration(slowest.total_ns), caseLink(slowest)],
    ["Threads busy", percent(run.busy_share), counted(run.machine.threads, "thread")],
    ["Peak memory", size(summary.peak_memory_bytes), run.parts ? "of one process" : "of gridbatch"],
  ];
  byId("figures").append(...figures.filter(Boolean).map(([label, value, ...details]) =>
    element("div", { class: "card" }, muted(label, "dt"), element("dd", { class: "value" }, value),
      details.map((detail) => element("dd", { class: "muted", title: detail.textContent ?? detail }, detail)))));
}

function drawOverview() {
  drawHeadline(!run.passed ? "bad" : run.unverified || !run.summary.cases ? "idle" : "good");
  byId("context").textContent = describeRun();
  drawStatuses();
  drawFigures();
  if (run.starvation) byId("figures").after(element("p", { id: "starvation", class: "said" }, element("strong", {}, run.starvation)));
}
