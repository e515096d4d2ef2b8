# shellcheck shell=bash
# Sourced by the scripts: finds the installation, and reads the variables that they share.
# shellcheck disable=SC2034

installation=$(dirname "${BASH_SOURCE[0]}")/../env.sh
# shellcheck source=/dev/null
[ ! -f "$installation" ] || . "$installation"

read -ra analysis <<<"${ANALYSIS:-facedetect2 ! facealign ! facefeatures ! faceattr}"
read -ra screen <<<"videoconvert ! ${VIDEO_SINK:-videoflip video-direction=auto ! autovideosink}"
case ${SOUND-} in
  '' | 0 | no | false) sound=() ;;
  *) sound=(--sound) ;;
esac
