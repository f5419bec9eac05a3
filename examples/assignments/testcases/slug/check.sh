# Arguments: a test's name, the report to write, and the command that starts the submission.
name=$1 report=$2
shift 2
case $name in
lower) given=Hello wanted=hello ;;
spaces) given='a b' wanted=a-b ;;
esac
[ "$("$@" "$given")" = "$wanted" ] || outcome="<failure message='expected $wanted'/>"
echo "<testsuite><testcase name='$name'>$outcome</testcase></testsuite>" >"$report"
