# Stands in for a compiler while a project builds. It notes each call that succeeds, and keeps the objects, archives and
# response files that the call names, since a build may later remove or replace them. project/record.rs reads this.
# The lines before this one set $compiler, $record, and $PATH without the wrappers.

[ -d "$record" ] || exec "$compiler" "$@"
"$compiler" "$@" || exit
call=$(mktemp -d "$record/XXXXXXXXXX") || exit

keep() { [ ! -f "$1" ] || ln -L -- "$1" "$call/$2" 2>/dev/null || cp -- "$1" "$call/$2"; }

# `ar` changes an archive in place, so that needs a copy. One serves all calls.
keep_archive() {
    [ -f "$1" ] && sum=$(md5sum <"$1") || return
    copy=$record/${sum%% *}
    [ -f "$copy" ] || { cp -- "$1" "$call/copy" && mv "$call/copy" "$copy"; }
    keep "$copy" "$2"
}

keep_library() {
    name=lib$1.a
    shift
    for option; do
        case $option in -L?*) keep_archive "${option#-L}/$name" $number && return ;; esac
    done
}

number=0 previous= output=
for word; do
    case $previous:$word in
    -o:*) output=$word ;;
    *:-o?*) output=${word#-o} ;;
    *:@*) cp -- "${word#@}" "$call/$number" 2>/dev/null ;;
    *:-l?*) keep_library "${word#-l}" "$@" ;;
    *.a) keep_archive "$word" $number ;;
    *.o | *.obj) keep "$word" $number ;;
    *.c | *.cc | *.cpp | *.cxx | *.C | *.c++)
        name=${word##*/}
        keep "${name%.*}.o" $number
        ;;
    esac
    number=$((number + 1)) previous=$word
done
[ ! -f "$output" ] || cp -- "$output" "$call/output"
printf '%s\0' "$(pwd -P)" "$compiler" "$CPATH" "$C_INCLUDE_PATH" "$CPLUS_INCLUDE_PATH" "$LIBRARY_PATH" "$@" >"$call/words"
