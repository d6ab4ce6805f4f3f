#!/usr/bin/env bash
# A save keeps who may use the file, and gives nobody more.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

umask 022
mkdir data
bloomline build keys -n 100k -o before
setfacl -m u:1001:r before 2>/dev/null || exit 77 # The file system has no ACLs.

acl_of() { getfacl --omit-header --numeric --no-effective "$1" | xargs; }

# start_with ACL: makes data/f anew.
start_with() {
  cp before data/f
  setfacl --set "$1" data/f
}

# keeps_acl ACL
keeps_acl() {
  local command words old
  start_with "$1"
  old=$(acl_of data/f)
  for command in 'add data/f others' 'build keys others -n 100k -o data/f' 'merge data/f -o data/f'; do
    read -ra words <<<"$command"
    bloomline "${words[@]}"
    prints "$old" acl_of data/f
  done
}

# The mode shows this ACL's mask as the group's bits, as 660.
keeps_acl u::rw,u:1001:rw,g::-,o::-
keeps_acl u::rw,u:1001:-,g::rw,g:2001:r,m::r,o::r

# A folder's default ACL is for new files only.
setfacl -m d:u:1002:rw data
keeps_acl u::rw,g::r,o::-
keeps_acl u::rw,u:1001:r,g::-,o::-
bloomline build keys -o data/new
[[ $(acl_of data/new) == *user:1002:rw-* ]]

# lock_is ACL COMMAND...: while the command adds to data/f. The keys overfill
# the pipe, so it has the lock by then.
lock_is() {
  { cat keys && acl_of data/.bloomline-*.lock >lock; } | "${@:2}" add data/f
  prints "$1" cat lock
}

# Whoever can open the lock file can hold up the writers.
lock_is 'user::rw- group::--- other::---' bloomline
chmod 775 data
lock_is 'user::rw- group::rw- other::---' bloomline
chmod 777 data
lock_is 'user::rw- group::rw- other::rw-' bloomline
setfacl --remove-all data

# The rest needs other users.
((EUID == 0)) || exit 0
chmod 755 .
cp bin/bloomline program
as_member() { setpriv --reuid 1001 --regid 1001 --groups 2001 ./program "$@"; }
as_outsider() { setpriv --reuid 1001 --regid 1001 --clear-groups ./program "$@"; }

# saved_by WRITER OWNER:GROUP ACL NEW_OWNER:GROUP NEW_ACL
saved_by() {
  start_with "$3"
  chown "$2" data/f
  "$1" add data/f <<<new
  prints "$4" stat -c %u:%g data/f
  prints "$5" acl_of data/f
}

saved_by bloomline 1002:2001 u::rw,g::r,o::- 1002:2001 'user::rw- group::r-- other::---'
saved_by as_member 1002:2001 u::rw,g::rw,o::- 1001:2001 'user::rw- group::rw- other::---'

# The group cannot be kept, so neither its members nor the writer's may gain.
saved_by as_outsider 1001:2001 u::rw,g::rw,o::- 1001:1001 'user::rw- group::--- other::---'
saved_by as_outsider 1001:2001 u::rw,g::rw,o::r 1001:1001 'user::rw- group::r-- other::r--'
saved_by as_outsider 1001:2001 u::rw,g::-,o::r 1001:1001 'user::rw- group::--- other::---'
saved_by as_outsider 1002:2001 u::rw,u:1001:rw,g::rw,g:2002:-,o::r 1001:1001 \
  'user::rw- user:1001:rw- group::--- group:2002:--- mask::rw- other::r--'
saved_by as_outsider 1001:2001 u::rw,u:1003:r,g::rw,m::r,o::rw 1001:1001 \
  'user::rw- user:1003:r-- group::r-- mask::r-- other::r--'

# Every writer of the folder can open the lock file.
chown 0:2001 data
chmod 775 data
lock_is 'user::rw- group::rw- other::---' as_member
chown 1002 data
lock_is 'user::rw- group::rw- other::rw-' as_member
chown 0:0 data
setfacl -m u:1001:rwx data
lock_is 'user::rw- group::rw- other::rw-' bloomline

# A writer that is killed leaves its lock file to the folder's owner.
setfacl --set u::rwx,g::rx,o::rx data
chown 1001 data
mkfifo slow
bloomline add data/f <slow &
exec 3>slow
cat keys >&3
kill -KILL $!
wait $! 2>/dev/null || true
lock=$(echo data/.bloomline-*.lock)
prints '' as_outsider add data/f keys
install -m 600 /dev/null "$lock"
refuses 'no permission to open its lock file' as_outsider add data/f keys
