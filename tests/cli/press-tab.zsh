# press-tab.zsh SHELL TEXT...: starts that shell on a terminal with ./_unwedge loaded. For each text it types
# `unwedge TEXT`, Tab and Enter. There unwedge is a function, which adds its arguments to ./out.
zmodload zsh/zpty
if [[ $1 == bash ]]; then
  zpty shell 'TERM=dumb bash --norc -i'
  zpty -w shell 'source ./_unwedge'
else
  zpty shell 'TERM=dumb zsh -f -i'
  zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
fi
zpty -w shell 'unwedge() { local IFS="|"; echo "$*" >>out; echo "ran"_it; }; echo "is"_ready'
zpty -r -m shell screen '*is_ready*'
for text in "${@:2}"; do
  zpty -w shell "unwedge $text"$'\t'
  zpty -r -m shell screen '*ran_it*'
done
zpty -d shell
