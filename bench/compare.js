// Every topology on the flight over the city. Flags go to `compare`.
import { comparisonTable } from '../dist/report/decision.js';
import { describeMachine, record } from './support/record.js';
import { inRepository, lastReport, timedCli } from './support/timed-cli.js';

timedCli(['compare', inRepository('fixtures/city-flight.js'), ...process.argv.slice(2)]);
const { environment, comparisons } = lastReport();
const [header, rows] = comparisonTable(comparisons[0]);
const marked = rows.map(([name, ...cells]) => [name === comparisons[0].recommended ? `**${name}**` : name, ...cells]);
record(describeMachine(environment), header, marked);
