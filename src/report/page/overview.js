// The headline: did everything pass, and how fast?

const caseNoun = solutions.length > 1 ? "verdict" : "case";

function describeChecks() {
  const { answers, comparison, tolerance, checker, protocol, problem, outputs, expect } = run.checked ?? {};
  if (!answers) return "";
  return run.checked.package ?? joined(
    checker ? `checked by ${checker} (${protocol})`
      : comparison === "problem" ? `held against ${problem ?? "each problem"}'s own solver`
      : `compared by ${comparison}`,
    tolerance !== undefined && `tolerance ${tolerance}`,
    outputs && "stored outputs too",
    expect && `expecting ${expect.join(" or ")}`);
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
    run.machine.host, cpu, counted(threads, "thread"), `${kernel} kernel`, gzip, `gridbatch ${run.version}`));
}

function drawStatuses() {
  const byStatus = [...groupBy(cases, (item) => item.status)]
    .sort(([one], [other]) => (other === "ok") - (one === "ok") || (one === "skipped") - (other === "skipped"));
  const having = (flag) => cases.filter((item) => item[flag]).length;
  const extras = joined(
    having("reused") && `${whole(having("reused"))} reused`,
    having("updated") && `${counted(having("updated"), "expected file")} updated`,
    run.summary.left_out && `${counted(run.summary.left_out, "other file")} left out`);
  byId("statuses").append(
    element("div", { class: "bar" }, byStatus.map(([status, items]) =>
      element("span", { class: toneOf(status), style: `flex-grow: ${items.length}` }))),
    element("div", { class: "key" }, byStatus.map(([status, items]) =>
      button(`${whole(items.length)} ${status}`, () => showCases({ status }),
        { class: `badge ${toneOf(status)}`, title: "Show these in the table" })), muted(extras)));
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
    slowest && ["Slowest case", duration(slowest.total_ns), printable(slowest.name)],
    ["Threads busy", percent(run.busy_share), counted(run.machine.threads, "thread")],
    ["Peak memory", size(summary.peak_memory_bytes), run.parts ? "of one process" : "of gridbatch"],
  ];
  byId("figures").append(...figures.filter(Boolean).map(([label, value, ...details]) =>
    element("div", { class: "card" }, muted(label, "dt"), element("dd", { class: "value" }, value),
      details.map((detail) => element("dd", { class: "muted", title: detail }, detail)))));
}

function drawOverview() {
  drawHeadline(!run.passed ? "bad" : run.unverified || !run.summary.cases ? "idle" : "good");
  byId("context").textContent = describeRun();
  drawStatuses();
  drawFigures();
}
