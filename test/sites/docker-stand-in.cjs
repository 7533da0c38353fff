// Stands in for `docker compose` where there is no engine. It notes each call in a journal,
// answers `config` with recorded output, and plays the container for as long as `logs` follows it.
const fs = require('node:fs');

const args = process.argv.slice(3);
fs.appendFileSync(process.env.DOCKER_JOURNAL, `${args.join(' ')}\n`);

if (args.includes('config')) {
  const recorded = fs.readFileSync(`${__dirname}/recorded/compose.json`, 'utf8');
  fs.writeFileSync(args.at(-1), recorded.replace('/app', process.cwd()));
} else if (args.includes('--follow')) {
  const model = JSON.parse(fs.readFileSync(args[args.indexOf('-f') + 1], 'utf8'));
  const page = fs.readFileSync(`${model.services.web.build.context}/page.html`);
  require('node:http')
    .createServer((_, response) => response.end(page))
    .listen(process.env.PORT, '127.0.0.1');
} else if (args.includes('up') && process.env.DOCKER_FAILS) {
  console.error('container web is unhealthy');
  process.exitCode = 1;
} else if (args.includes('logs')) {
  console.log('web-1 | no database');
}
