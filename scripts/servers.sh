#!/usr/bin/env bash
# Real servers on loopback, for the tests. They ask for no password. Neo4j and Kafka keep their data over a restart.
#
#   scripts/servers.sh install NAME...
#   scripts/servers.sh start NAME...      installs each if need be, starts it, and waits until it listens
#   scripts/servers.sh stop NAME...
#
# The names are oxigraph, fuseki, neo4j and kafka. CLEW_SERVERS_HOME is where they live.
set -euo pipefail

home=${CLEW_SERVERS_HOME:-${TMPDIR:-/tmp}/clew-servers}
# Below the range that outgoing connections take their ports from. test/support/real-servers.ts has the same.
declare -A ports=([oxigraph]=17878 [fuseki]=13030 [neo4j]=17687 [kafka]=19092)
java=(java -XX:+UseSerialGC -XX:TieredStopAtLevel=1)

# Fetches Maven artifacts, each given as GROUP:ARTIFACT:VERSION, into ./lib.
fetch_jars() {
  local wanted=
  for coordinates; do
    IFS=: read -r group artifact version <<<"$coordinates"
    wanted+="<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version></dependency>"
  done
  cat >pom.xml <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>clew</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies>$wanted</dependencies>
</project>
POM
  mvn --batch-mode --quiet dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=lib
}

install_oxigraph() { python3 -m pip install --quiet --target . oxigraph==0.5.13; }
run_oxigraph() { exec bin/oxigraph serve --bind "127.0.0.1:$1"; }

install_fuseki() { fetch_jars org.apache.jena:jena-fuseki-main:5.6.0 org.apache.logging.log4j:log4j-slf4j2-impl:2.25.5; }
run_fuseki() {
  exec "${java[@]}" -Xmx512m -cp 'lib/*' org.apache.jena.fuseki.main.cmds.FusekiMainCmd --localhost --port "$1" --mem /ds
}

install_neo4j() { fetch_jars org.neo4j:neo4j:5.26.30; }
run_neo4j() {
  cat >neo4j.conf <<CONF
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:$1
server.bolt.telemetry.enabled=false
server.http.enabled=false
server.memory.pagecache.size=128m
client.allow_telemetry=false
dbms.usage_report.enabled=false
dbms.security.auth_enabled=false
db.tx_log.preallocate=false
CONF
  exec "${java[@]}" -Xmx768m -cp 'lib/*' org.neo4j.server.CommunityEntryPoint --home-dir="$PWD" --config-dir="$PWD"
}

install_kafka() { fetch_jars org.apache.kafka:kafka_2.13:4.4.0 org.slf4j:slf4j-simple:1.7.36; }
run_kafka() {
  cat >kafka.properties <<CONF
node.id=1
process.roles=broker,controller
listeners=PLAINTEXT://127.0.0.1:$1,CONTROLLER://127.0.0.1:$(($1 + 1))
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:$(($1 + 1))
log.dirs=$PWD/data
log.cleaner.dedupe.buffer.size=4194304
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
CONF
  [ -d data ] || "${java[@]}" -cp 'lib/*' kafka.tools.StorageTool format --cluster-id Y2xldy10ZXN0LWNsdXN0ZQ --config kafka.properties
  exec "${java[@]}" -Xmx384m -cp 'lib/*' kafka.Kafka kafka.properties
}

listens() { (: <"/dev/tcp/127.0.0.1/${ports[$1]}") 2>/dev/null; }

install() {
  [ -f installed ] || { "install_$1" >&2 && touch installed; }
}

start() {
  install "$1"
  "run_$1" "${ports[$1]}" >server.log 2>&1 </dev/null &
  echo $! >server.pid

  for _ in $(seq 600); do
    listens "$1" && return
    sleep 0.2
  done
  echo "$1 did not start. See $PWD/server.log." >&2
  return 1
}

# It gives them no time to tidy up, which is what the tests of faults want.
stop() {
  [ -f server.pid ] || return 0
  kill -KILL "$(cat server.pid)" 2>/dev/null || true
  rm server.pid
  while listens "$1"; do sleep 0.1; done
}

if [[ $# -lt 2 || ! $1 =~ ^(install|start|stop)$ ]]; then
  echo "Usage: scripts/servers.sh install|start|stop NAME..." >&2
  exit 2
fi

for name in "${@:2}"; do
  [[ -v ports[$name] ]] || { echo "There is no server $name. Choose from: ${!ports[*]}." >&2 && exit 2; }
  mkdir -p "$home/$name"
  (cd "$home/$name" && "$1" "$name")
done
