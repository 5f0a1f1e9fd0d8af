# Stands in for a compiler while a project builds. It notes each call that succeeds, and keeps the objects, archives and
# response files that the call names, since a build may later remove or replace them. project/record.rs reads this.
# The lines before this one set $compiler, $record, and $PATH without the wrappers.

[ -d "$record" ] || exec "$compiler" "$@"
"$compiler" "$@" || exit
call=$(mktemp -d "$record/XXXXXXXXXX") || exit

keep() { [ ! -f "$1" ] || ln -L -- "$1" "$call/$2" 2>/dev/null || cp -- "$1" "$call/$2"; }

number=0 previous= output=
for word; do
    case $previous:$word in
    -o:*) output=$word ;;
    *:-o?*) output=${word#-o} ;;
    *:@*) cp -- "${word#@}" "$call/$number" 2>/dev/null ;;
    *.o | *.obj | *.a) keep "$word" $number ;;
    *.c | *.cc | *.cpp | *.cxx | *.C | *.c++)
        name=${word##*/}
        keep "${name%.*}.o" $number
        ;;
    esac
    number=$((number + 1)) previous=$word
done
[ ! -f "$output" ] || cp -- "$output" "$call/output"
printf '%s\0' "$(pwd -P)" "$compiler" "$@" >"$call/words"
