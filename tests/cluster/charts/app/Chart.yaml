apiVersion: v2
name: app
description: A ServiceAccount, and two objects that Helm deletes before and after it. Its hooks run as that account.
version: 1.0.0
