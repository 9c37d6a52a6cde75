# shellcheck shell=bash
# Finds what this computer lacks, and installs it on Debian and Ubuntu. Elsewhere it says what to install.

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

is_linux() { [[ $(uname) == Linux ]]; }

has_dictionary() { compgen -G "/usr/share/hunspell/${1:-*}.dic" >/dev/null; }

has_gtk_for_python() { /usr/bin/python3 -c 'import gi; gi.require_version("Gtk", "3.0")'; }

has_font() { [[ -n $(fc-list :lang=en) ]]; }

# Who needs it | the check for it | its package on Debian | on Fedora | on Arch
REQUIREMENTS="\
build|has cc|build-essential|gcc|base-devel
build|has pkg-config|pkg-config|pkgconf-pkg-config|pkgconf
build|pkg-config --exists webkit2gtk-4.1|libwebkit2gtk-4.1-dev|webkit2gtk4.1-devel|webkit2gtk-4.1
sandbox|has bwrap|bubblewrap|bubblewrap|bubblewrap
spelling|has_dictionary|hunspell-en-us|hunspell-en-US|hunspell-en_us
window|has WebKitWebDriver|webkit2gtk-driver|webkitgtk6.0|webkitgtk-6.0
window|has Xvfb|xvfb|xorg-x11-server-Xvfb|xorg-server-xvfb
window|has xdotool|xdotool|xdotool|xdotool
window|has import|imagemagick|ImageMagick|imagemagick
window|has sqlite3|sqlite3|sqlite|sqlite
window|has_font|fontconfig fonts-dejavu-core|fontconfig dejavu-sans-fonts|fontconfig ttf-dejavu
tests|has dbus-daemon|dbus|dbus-daemon dbus-tools|dbus
tests|has gnome-keyring-daemon|gnome-keyring|gnome-keyring|gnome-keyring
tests|has secret-tool|libsecret-tools|libsecret|libsecret
tests|has xclip|xclip|xclip|xclip
tests|has_gtk_for_python|python3-gi gir1.2-gtk-3.0|python3-gobject|python-gobject
tests|has openssl|openssl|openssl|openssl
tests|has tmux|tmux|tmux|tmux
tests|has git|git|git|git
tests|has_dictionary en_US|hunspell-en-us|hunspell-en-US|hunspell-en_us
python|python3 -m ensurepip --version|python3-venv|python3|python
python|python3 -m pip --version|python3-pip|python3-pip|python-pip
packaging|has dpkg-shlibdeps|dpkg-dev|dpkg-dev|dpkg
packaging|has xz|xz-utils|xz|xz
downloads|has curl|curl ca-certificates|curl|curl"

# Installs the packages of these groups. If some are still missing, it says which and returns 1.
install_packages() {
  is_linux || return 0
  local group check on_debian on_fedora on_arch debian="" fedora="" arch=""
  while IFS='|' read -r group check on_debian on_fedora on_arch; do
    if [[ " $* " == *" $group "* ]] && ! $check &>/dev/null </dev/null; then
      debian+=" $on_debian" fedora+=" $on_fedora" arch+=" $on_arch"
    fi
  done <<<"$REQUIREMENTS"
  [[ -n $debian ]] || return 0
  # shellcheck disable=SC2086 # One word for each package.
  if has apt-get && install_with_apt $debian; then return 0; fi
  cat >&2 <<EOF
Some system packages are missing. Install them with:
  Debian, Ubuntu:  sudo apt-get install$debian
  Fedora:          sudo dnf install$fedora
  Arch:            sudo pacman -S --needed$arch
EOF
  return 1
}

install_with_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q) answer
  if [[ $(id -u) != 0 ]]; then
    has sudo || return 1
    apt=(sudo "${apt[@]}")
  fi
  if [[ -t 0 ]]; then
    read -rp "Install with apt-get: $*? [Y/n] " answer || return 1
    [[ -z $answer || $answer == [Yy]* ]] || return 1
  fi
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" >&2
}
