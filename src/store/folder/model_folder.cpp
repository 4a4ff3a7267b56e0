#include "store/folder/model_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "base/error.h"
#include "store/folder/manifest.h"

namespace interlock {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

bool is_real_folder(const Path& path) { return fs::is_directory(fs::symlink_status(path)); }
bool is_taken(const Path& path) { return fs::exists(fs::symlink_status(path)); }

// The place that `folder` names, with links followed and no trailing slash.
Path resolve(const Path& folder) {
  if (folder.empty()) throw InputError("the model's folder has an empty name");
  const Path place = fs::weakly_canonical(fs::absolute(folder));
  return place.has_filename() ? place : place.parent_path();
}

// A new folder beside `target`, and so on the same file system.
Path make_sibling(const Path& target, std::string_view purpose) {
  fs::create_directories(target.parent_path());
  for (int number = 1;; ++number) {
    Path sibling = fmt::format("{}.{}-{}", target.string(), purpose, number);
    if (!is_taken(sibling) && fs::create_directory(sibling)) return sibling;
  }
}

bool is_mount_point(const Path& folder) {
  constexpr unsigned kMountRoot = 0x2000;  // STATX_ATTR_MOUNT_ROOT, which older headers lack.
  struct statx status{};
  return ::statx(AT_FDCWD, folder.c_str(), 0, 0, &status) == 0 && (status.stx_attributes & kMountRoot) != 0;
}

// The files of the model that is to be replaced; none if the place is free.
Names replaceable_files(const Path& target, Overwrite overwrite, const Location& where) {
  if (!is_taken(target)) return {};
  if (!is_real_folder(target)) {
    throw InputError(where, "this exists and is not a folder; choose another name (--overwrite replaces only a model)");
  }
  Names files = model_files(target);
  if (files.empty() && !fs::is_empty(target)) {
    throw InputError(where, "this folder is not empty; choose another (--overwrite replaces only a model)");
  }
  if (!files.empty() && overwrite == Overwrite::no) {
    throw InputError(where, "a model is already there; choose another folder, or replace it with --overwrite");
  }
  if (is_mount_point(target) || fs::equivalent(target, ".")) {
    throw InputError(where, "the current folder or a mount point cannot be replaced; name a new folder inside it");
  }
  if (::access(target.c_str(), W_OK) != 0) throw InputError(where, "cannot write: {}", std::strerror(errno));
  return files;
}

void check_no_clash(const Path& staging, const Path& target, const Names& replaced, const Location& where) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging)) {
    const Path name = entry.path().lexically_relative(staging);
    const Path old = target / name;
    if (is_taken(old) && !(is_real_folder(old) ? entry.is_directory() : replaced.contains(name))) {
      throw InputError(where, "{:?} is not part of the old model, and the new one needs that name", name.string());
    }
  }
}

void sync_tree(const Path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory()) {
      sync_tree(entry);
    } else if (::fsync(::fileno(open_for_reading(entry).get())) != 0) {
      throw Failure("{}: cannot write: {}", entry.path().string(), std::strerror(errno));
    }
  }
  sync_folder(folder);
}

// Puts `staging` at `target`, and returns where the folder that was there has gone.
Path swap_in(const Path& staging, const Path& target) {
  if (::renameat2(AT_FDCWD, staging.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0) return staging;
  // NFS and Windows drives cannot exchange. Both models stay whole, but for a moment neither has the name.
  Path old = make_sibling(target, "old");
  fs::rename(target, old);
  fs::rename(staging, target);
  return old;
}

// Removes the folder `old`: the files of its model are deleted, and everything else moves to `fresh`.
// It goes by what is in the folder and follows no link, so no manifest can make it delete anything elsewhere.
void retire(const Path& old, const Path& fresh, const Names& replaced, const std::string& prefix = "") {
  for (const Path& entry : std::vector<Path>(fs::directory_iterator(old), {})) {
    const std::string name = prefix + entry.filename().string();
    const Path moved = fresh / entry.filename();
    const auto inside = replaced.lower_bound(name + '/');
    const bool holds_model_files = inside != replaced.end() && inside->starts_with(name + '/');
    if (is_real_folder(entry) && (holds_model_files || is_taken(moved))) {
      retire(entry, moved, replaced, name + '/');
    } else if (!is_real_folder(entry) && replaced.contains(name)) {
      fs::remove(entry);
    } else {
      fs::create_directories(fresh);
      fs::rename(entry, moved);
    }
  }
  fs::remove(old);
}

void install(const Path& staging, const Path& target, Overwrite overwrite, const Location& where) {
  Names replaced;
  try {
    replaced = replaceable_files(target, overwrite, where);
    check_no_clash(staging, target, replaced, where);
  } catch (const InputError& error) {
    throw InputError("{}. The new model is in {}", error.what(), staging.string());
  }
  if (replaced.empty()) {
    fs::rename(staging, target);
  } else {
    const Path old = swap_in(staging, target);
    sync_folder(target.parent_path());  // The swap must reach the disk before the deletions do.
    retire(old, target, replaced);
  }
  sync_folder(target.parent_path());
}

}  // namespace

void check_model_target(const Path& folder, Overwrite overwrite) try {
  const Path target = resolve(folder);
  replaceable_files(target, overwrite, Location{folder});
  fs::remove(make_sibling(target, "new"));
} catch (const fs::filesystem_error& error) {
  throw InputError(Location{folder}, "cannot write: {}", error.code().message());
}

void write_model(const Path& folder, Overwrite overwrite, std::string_view kind, const Json& contents,
                 const std::function<void(const Path& staging)>& write_files) try {
  const Path target = resolve(folder);
  const Path staging = make_sibling(target, "new");
  std::error_code ignored;
  try {
    // A private folder stays private. Some file systems have no permissions to set.
    if (is_real_folder(target))
      fs::permissions(staging, fs::status(target).permissions() | fs::perms::owner_all, ignored);
    write_files(staging);
    write_manifest(staging, kind, contents);
    sync_tree(staging);
  } catch (...) {
    fs::remove_all(staging, ignored);
    throw;
  }
  install(staging, target, overwrite, Location{folder});
} catch (const fs::filesystem_error& error) {
  throw Failure("{}: cannot save the model: {}", folder.string(), error.what());
}

}  // namespace interlock
